// Topic n's edges are entries starts[n] to starts[n + 1] of the other lists.
UNWIND range(0, size($ids) - 1) AS n
MATCH (t:Topic {id: $ids[n]}) WHERE NOT EXISTS { (t)-[:SIMILAR_TO {version: $version}]->() }
UNWIND range($starts[n], $starts[n + 1] - 1) AS e
MATCH (other:Topic {id: $targets[e]})
CREATE (t)-[:SIMILAR_TO {version: $version, score: $weights[e]}]->(other)
