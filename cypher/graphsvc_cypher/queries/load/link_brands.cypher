UNWIND range(0, size($posts) - 1) AS i
MATCH (p:Post {id: $posts[i]}) USING INDEX p:Post(id)
MATCH (b:Brand {id: $others[i]}) USING INDEX b:Brand(id)
CREATE (b)-[:PUBLISHED]->(p)
