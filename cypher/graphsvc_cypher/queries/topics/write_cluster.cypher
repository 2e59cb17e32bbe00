MERGE (c:Cluster {id: $id, version: $version})
SET c.label = $label, c.size = size($ids)
WITH c
UNWIND range(0, size($ids) - 1) AS n
MATCH (t:Topic {id: $ids[n]})
SET t.embedding = $vectors[n]
MERGE (t)-[:IN_CLUSTER {version: $version}]->(c)
