// Newest first. The key is text that sorts in that order.
MATCH (:User {id: $owner})-[like:LIKED]->(p)
WITH p.id AS id, toString(5000000000000000 - coalesce(like.at.epochMillis, 0)) + p.id AS key
WHERE key > $after
RETURN id, key ORDER BY key LIMIT $limit
