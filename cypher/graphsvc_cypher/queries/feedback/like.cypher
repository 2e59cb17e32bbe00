// A first like creates the user. The lock on the user orders all of their feedback.
// The tombstone is read under that lock, or a like that waited for an erasure would bring them back.
CALL () {
  MATCH (p:Post {id: $postId})
  MERGE (u:User {id: $userId})
  SET u.lock = true REMOVE u.lock
  WITH u, p, EXISTS { (:Erased {hash: $hash}) } AS erased
  FOREACH (_ IN CASE WHEN erased THEN [1] ELSE [] END | DETACH DELETE u)
  WITH u, p WHERE NOT erased
  CALL (u, p) { MATCH (u)-[old:UNLIKED|DISMISSED]->(p) DELETE old }
  WITH u, p WHERE NOT EXISTS { (u)-[:LIKED]->(p) }
  CREATE (u)-[:LIKED {at: datetime()}]->(p)
  RETURN count(*) > 0 AS changed
}
RETURN changed, changed OR EXISTS { (:Post {id: $postId}) } AS known,
  EXISTS { (:Erased {hash: $hash}) } AS erased
