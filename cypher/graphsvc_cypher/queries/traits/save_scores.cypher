// The first SET takes the node's lock, so an opt-out cannot slip in between the check and the write.
MATCH (u:User {id: $id})
SET u.id = u.id
WITH u, NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge AS profiled
SET u += CASE WHEN profiled THEN $scores ELSE {} END
RETURN profiled
