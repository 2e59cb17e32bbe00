// Those of these users who are still there and may be profiled.
UNWIND $ids AS id
MATCH (u:User {id: id}) WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
RETURN collect(id) AS ids
