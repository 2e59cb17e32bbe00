// A first like creates the user. The lock on the user orders all of their feedback.
CALL () {
  MATCH (p:Post {id: $postId}) WHERE NOT EXISTS { (:Erased {hash: $hash}) }
  MERGE (u:User {id: $userId})
  SET u.lock = true REMOVE u.lock
  WITH u, p
  CALL (u, p) { MATCH (u)-[old:UNLIKED|DISMISSED]->(p) DELETE old }
  WITH u, p WHERE NOT EXISTS { (u)-[:LIKED]->(p) }
  CREATE (u)-[:LIKED {at: datetime()}]->(p)
  RETURN count(*) > 0 AS changed
}
RETURN changed, changed OR EXISTS { (:Post {id: $postId}) } AS known,
  EXISTS { (:Erased {hash: $hash}) } AS erased
