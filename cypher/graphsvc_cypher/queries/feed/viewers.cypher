// The only query on a feed's path: people's state, and whether the cached catalogue and model still hold.
MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, m.catalogue AS revision, COLLECT {
  MATCH (u:User) WHERE u.id IN $ids
  RETURN [
    u.id,
    NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge,
    [u.age, u.gender, u.mbti, u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism],
    COLLECT {
      MATCH (u)-[r:LIKED|DISMISSED]->(p)
      RETURN CASE WHEN r:LIKED THEN [p.id, r.at.epochSeconds] ELSE [p.id] END
    },
    COLLECT { MATCH (u)-[:INTERESTED_IN {origin: 'declared'}]->(t) RETURN t.id }
  ]
} AS rows
