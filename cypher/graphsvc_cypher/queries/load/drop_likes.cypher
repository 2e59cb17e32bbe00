// Likes and unlikes that are about to be replaced.
UNWIND range(0, size($users) - 1) AS i
MATCH (u:User {id: $users[i]}) USING INDEX u:User(id)
MATCH (p:Post {id: $posts[i]}) USING INDEX p:Post(id)
MATCH (u)-[old:LIKED|UNLIKED]->(p)
DELETE old
