UNWIND range(0, size($ids) - 1) AS i
MATCH (p:Post {id: $ids[i]})
DETACH DELETE p
MERGE (:Erased {hash: $hashes[i]})
RETURN count(*) AS deleted
