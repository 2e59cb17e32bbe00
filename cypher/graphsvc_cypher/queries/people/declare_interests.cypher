// Replaces what the user declared. A mined edge to the same topic gives way.
MATCH (u:User {id: $id})
CALL (u) {
  MATCH (u)-[old:INTERESTED_IN]->(t) WHERE old.origin = 'declared' OR t.id IN $topicIds
  DELETE old
}
UNWIND range(0, size($topicIds) - 1) AS i
MERGE (t:Topic {id: $topicIds[i]})
SET t.label = CASE WHEN t.declared THEN t.label ELSE $labels[i] END, t.declared = true
CREATE (u)-[:INTERESTED_IN {origin: 'declared', weight: 1.0}]->(t)
