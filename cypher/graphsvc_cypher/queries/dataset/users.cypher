// One page of users with their likes. Those who may not be profiled come back as bare ids.
MATCH (u:User) WHERE u.id > $after
WITH u ORDER BY u.id LIMIT $size
WITH u, NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge AS profiled
RETURN collect(CASE WHEN profiled THEN [
  u.id, true, u.age, u.gender, u.mbti,
  [u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism],
  [(u)-[l:LIKED]->(p) | [p.id, l.at.epochSeconds]],
  [(u)-[i:INTERESTED_IN {origin: 'declared'}]->(t) | [t.id, i.weight]]
] ELSE [u.id, false, null, null, null, [null, null, null, null, null], [], []] END) AS rows
