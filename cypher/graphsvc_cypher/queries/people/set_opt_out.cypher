MATCH (u:User {id: $id})
SET u.optedOut = $optedOut
RETURN u.id AS id
