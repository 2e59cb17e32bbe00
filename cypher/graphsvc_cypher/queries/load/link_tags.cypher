UNWIND range(0, size($posts) - 1) AS i
MATCH (p:Post {id: $posts[i]}) USING INDEX p:Post(id)
MATCH (t:Topic {id: $others[i]}) USING INDEX t:Topic(id)
CREATE (p)-[:ABOUT {origin: 'tag'}]->(t)
