// The tombstone keeps a later load of an old file from bringing the like back.
CALL () {
  MATCH (u:User {id: $userId}), (p:Post {id: $postId})
  SET u.lock = true REMOVE u.lock
  MERGE (u)-[tombstone:UNLIKED]->(p)
  SET tombstone.at = datetime()
  WITH u, p
  OPTIONAL MATCH (u)-[like:LIKED]->(p)
  DELETE like
  RETURN count(like) > 0 AS changed, count(*) > 0 AS known
}
RETURN changed, known, false AS erased
