// User n's edges are entries starts[n] to starts[n + 1] of the other lists.
UNWIND range(0, size($ids) - 1) AS n
MATCH (u:User {id: $ids[n]})
WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  AND NOT EXISTS { (u)-[:SIMILAR_TO {version: $version}]->() }
UNWIND range($starts[n], $starts[n + 1] - 1) AS e
MATCH (o:User {id: $targets[e]}) WHERE NOT coalesce(o.optedOut, false) AND coalesce(o.ageLow, $minAge) >= $minAge
CREATE (u)-[:SIMILAR_TO {
  version: $version, score: $weights[e],
  personality: $personality[e], demographics: $demographics[e], topics: $topics[e]
}]->(o)
