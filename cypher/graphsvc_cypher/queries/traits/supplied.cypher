MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, COLLECT {
  UNWIND $ids AS id
  MATCH (u:User {id: id})
  WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  RETURN [u.id, [u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism], u.mbti]
} AS users
