MATCH (u:User) WHERE u.id > $after
WITH u ORDER BY u.id LIMIT $size
RETURN collect([
  u.id, u.name, coalesce(u.ageBand, u.age), u.gender,
  u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism, u.mbti, u.optedOut
]) AS rows
