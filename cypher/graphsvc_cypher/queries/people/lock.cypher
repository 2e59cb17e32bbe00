MATCH (u:User {id: $id})
SET u.lock = true REMOVE u.lock
RETURN [(u)-[:AUTHORED]->(p) | p.id] AS posts,
  COLLECT { MATCH (u)-[:AUTHORED*0..1]->()-[:INTERESTED_IN|ABOUT]->(t:Topic) RETURN DISTINCT t.id } AS topics
