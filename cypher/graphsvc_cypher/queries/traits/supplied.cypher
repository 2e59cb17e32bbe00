// The last value turns false at an opt-out, while a server may still hold the old scores in memory.
MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, COLLECT {
  UNWIND $ids AS id
  MATCH (u:User {id: id})
  WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  RETURN [u.id, [u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism], u.mbti,
    u.inferredConfidence IS NOT NULL]
} AS users
