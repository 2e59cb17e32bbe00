// Creates and locks the users, so that no like or unlike can slip in between this read and the write.
UNWIND $ids AS id
MERGE (u:User {id: id})
ON MATCH SET u.id = id
WITH u, id
MATCH (u)-[r:LIKED|UNLIKED]->(p)
RETURN collect([id, p.id, r:LIKED, r.at.epochMillis * 1000 + r.at.microsecond % 1000, r.records]) AS rows
