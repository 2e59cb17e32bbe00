// `pending` lists the posts that the snapshots have yet to forget, so an interrupted erasure can be finished.
MERGE (e:Erased {hash: $hash})
SET e.pending = $posts
WITH e
MATCH (u:User {id: $id})
DETACH DELETE u
