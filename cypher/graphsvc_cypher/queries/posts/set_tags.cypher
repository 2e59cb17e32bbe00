MATCH (p:Post {id: $id})
FOREACH (old IN [(p)-[link:ABOUT {origin: 'tag'}]->() | link] | DELETE old)
WITH p
MATCH (t:Topic) WHERE t.id IN $topicIds
CREATE (p)-[:ABOUT {origin: 'tag'}]->(t)
