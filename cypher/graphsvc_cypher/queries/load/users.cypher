// `given` holds only the properties that a row gave. Returns those who may not be profiled.
UNWIND range(0, size($ids) - 1) AS i
MERGE (u:User {id: $ids[i]})
SET u += $given[i]
WITH u WHERE u.optedOut OR u.ageLow < $minAge
RETURN collect(u.id) AS barred
