// Guarded against erasure as a like is.
CALL () {
  MATCH (p:Post {id: $postId})
  MERGE (u:User {id: $userId})
  SET u.lock = true REMOVE u.lock
  WITH u, p, EXISTS { (:Erased {hash: $hash}) } AS erased
  FOREACH (_ IN CASE WHEN erased THEN [1] ELSE [] END | DETACH DELETE u)
  WITH u, p WHERE NOT erased
  WITH u, p WHERE NOT EXISTS { (u)-[:DISMISSED]->(p) }
  CREATE (u)-[:DISMISSED {at: datetime()}]->(p)
  RETURN count(*) > 0 AS changed
}
RETURN changed, changed OR EXISTS { (:Post {id: $postId}) } AS known,
  EXISTS { (:Erased {hash: $hash}) } AS erased
