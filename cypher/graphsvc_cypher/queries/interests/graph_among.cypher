// Those of these users and topics that may be shown, each with its edges to the others.
MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, COLLECT {
  MATCH (u:User) WHERE u.id IN $users AND NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  RETURN ['user', u.id, coalesce(u.name, u.id),
    [(u)-[s:SIMILAR_TO]->(o) WHERE $userUser AND s.version = m.version AND o.id IN $users
      | ['user', o.id, type(s), s.score, null]] +
    [(u)-[i:INTERESTED_IN]->(t) WHERE $userTopic AND (i.origin = 'declared' OR i.version = m.version) AND t.id IN $topics
      | ['topic', t.id, type(i), coalesce(i.weight, 1.0), i.origin]]]
} + COLLECT {
  MATCH (t:Topic) WHERE t.id IN $topics AND (t.declared OR EXISTS { (t)-[:IN_CLUSTER {version: m.version}]->() })
  RETURN ['topic', t.id, t.label,
    [(t)-[s:SIMILAR_TO]->(o) WHERE $topicTopic AND s.version = m.version AND o.id IN $topics
      | ['topic', o.id, type(s), s.score, null]]]
} AS nodes
