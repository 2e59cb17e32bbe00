UNWIND range(0, size($posts) - 1) AS i
MATCH (p:Post {id: $posts[i]}) USING INDEX p:Post(id)
MATCH (parent:Post {id: $others[i]}) USING INDEX parent:Post(id)
CREATE (p)-[:REPLIES_TO]->(parent)
