// Each user's profile, interests and, if asked for, stored neighbours. Just the id if they may not be profiled.
MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, COLLECT {
  UNWIND $ids AS id
  MATCH (u:User {id: id})
  RETURN CASE WHEN NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge THEN [
    u.id, u.age, u.gender, u.mbti,
    [u.openness, u.conscientiousness, u.extraversion, u.agreeableness, u.neuroticism],
    [(u)-[i:INTERESTED_IN]->(t) WHERE i.origin = 'declared' OR i.version = m.version
      | [t.id, t.label, coalesce(i.weight, 1.0), i.origin]],
    CASE WHEN $neighbours THEN [
      (u)-[s:SIMILAR_TO]->(o)
      WHERE s.version = m.version AND NOT coalesce(o.optedOut, false) AND coalesce(o.ageLow, $minAge) >= $minAge
      | [o.id, s.score, s.personality, s.demographics, s.topics]
    ] ELSE [] END
  ] ELSE [u.id] END
} AS people
