// An exact match first, then the most followed.
MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, COLLECT {
  MATCH (t:Topic) WHERE t.id CONTAINS $search
  WITH t, COUNT { (t)<-[:INTERESTED_IN]-() } AS followers
  ORDER BY t.id = $search DESC, followers DESC, t.id
  WITH t WHERE t.declared OR EXISTS { (t)-[:IN_CLUSTER {version: m.version}]->() }
  RETURN [t.id, t.label] SKIP $offset LIMIT $first
} AS topics
