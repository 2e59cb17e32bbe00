CALL () {
  MATCH (p:Post {id: $postId}) WHERE NOT EXISTS { (:Erased {hash: $hash}) }
  MERGE (u:User {id: $userId})
  SET u.lock = true REMOVE u.lock
  WITH u, p WHERE NOT EXISTS { (u)-[:DISMISSED]->(p) }
  CREATE (u)-[:DISMISSED {at: datetime()}]->(p)
  RETURN count(*) > 0 AS changed
}
RETURN changed, changed OR EXISTS { (:Post {id: $postId}) } AS known,
  EXISTS { (:Erased {hash: $hash}) } AS erased
