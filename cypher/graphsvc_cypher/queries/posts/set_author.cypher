MATCH (p:Post {id: $id})
FOREACH (old IN [(p)<-[link:AUTHORED]-() | link] | DELETE old)
MERGE (author:User {id: $other})
CREATE (author)-[:AUTHORED]->(p)
