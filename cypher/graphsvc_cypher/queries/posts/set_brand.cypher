MATCH (p:Post {id: $id})
FOREACH (old IN [(p)<-[link:PUBLISHED]-() | link] | DELETE old)
MERGE (brand:Brand {id: $other})
CREATE (brand)-[:PUBLISHED]->(p)
