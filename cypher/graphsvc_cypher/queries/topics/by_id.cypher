MATCH (m:Meta {id: 'graph'})
RETURN m.version AS version, COLLECT {
  MATCH (t:Topic) WHERE t.id IN $ids AND (t.declared OR EXISTS { (t)-[:IN_CLUSTER {version: m.version}]->() })
  RETURN [t.id, t.label]
} AS topics
