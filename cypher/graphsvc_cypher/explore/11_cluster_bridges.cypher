// The topic edges that join one cluster to another.
MATCH (a:Cluster)<-[:IN_CLUSTER]-(t:Topic)-[s:SIMILAR_TO]->(other:Topic)-[:IN_CLUSTER]->(b:Cluster)
WHERE a <> b
RETURN t.id AS topic, a.id AS cluster, other.id AS neighbour, b.id AS otherCluster, s.score AS score
ORDER BY score DESC LIMIT 50
