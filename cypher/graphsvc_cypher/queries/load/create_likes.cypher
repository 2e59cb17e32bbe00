// Each user and post is looked up once. User i has the likes from $starts[i] up to $starts[i + 1],
// and $post holds places in $posts.
UNWIND $posts AS id
MATCH (p:Post {id: id}) USING INDEX p:Post(id)
WITH collect(p) AS posts
UNWIND range(0, size($users) - 1) AS i
MATCH (u:User {id: $users[i]}) USING INDEX u:User(id)
UNWIND range($starts[i], $starts[i + 1] - 1) AS j
WITH u, posts[$post[j]] AS p, $seconds[j] AS seconds, j
CREATE (u)-[:LIKED {
  at: CASE WHEN seconds IS NOT NULL THEN datetime.fromepoch(seconds, $nanos[j]) END, records: $records[j]
}]->(p)
