UNWIND range(0, size($users) - 1) AS i
MATCH (u:User {id: $users[i]}) USING INDEX u:User(id)
MATCH (p:Post {id: $posts[i]}) USING INDEX p:Post(id)
CREATE (u)-[:UNLIKED {
  at: CASE WHEN $seconds[i] IS NOT NULL THEN datetime.fromepoch($seconds[i], $nanos[i]) END
}]->(p)
