// Post n's edges are entries starts[n] to starts[n + 1] of the other lists.
UNWIND range(0, size($ids) - 1) AS n
MATCH (p:Post {id: $ids[n]}) WHERE p:BrandPost AND NOT EXISTS { (p)-[:ABOUT {version: $version}]->() }
UNWIND range($starts[n], $starts[n + 1] - 1) AS e
MATCH (t:Topic {id: $targets[e]})
CREATE (p)-[:ABOUT {origin: 'mined', version: $version, weight: $weights[e]}]->(t)
