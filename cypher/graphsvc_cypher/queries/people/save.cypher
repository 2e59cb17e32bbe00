MERGE (u:User {id: $id})
SET u += $properties
RETURN NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge AS profiled
