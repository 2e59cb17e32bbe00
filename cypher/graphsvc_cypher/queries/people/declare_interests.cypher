// Replaces what the user declared. A mined edge to the same topic gives way.
MATCH (u:User {id: $id})
FOREACH (old IN [(u)-[link:INTERESTED_IN]->(t) WHERE link.origin = 'declared' OR t.id IN $topicIds | link] |
  DELETE old)
WITH u
MATCH (t:Topic) WHERE t.id IN $topicIds
CREATE (u)-[:INTERESTED_IN {origin: 'declared', weight: 1.0}]->(t)
