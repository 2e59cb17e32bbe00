// User n's edges are entries starts[n] to starts[n + 1] of the other lists.
UNWIND range(0, size($ids) - 1) AS n
MATCH (u:User {id: $ids[n]})
WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  AND NOT EXISTS { (u)-[:INTERESTED_IN {version: $version}]->() }
UNWIND range($starts[n], $starts[n + 1] - 1) AS e
MATCH (t:Topic {id: $targets[e]})
CREATE (u)-[:INTERESTED_IN {origin: 'mined', version: $version, weight: $weights[e]}]->(t)
