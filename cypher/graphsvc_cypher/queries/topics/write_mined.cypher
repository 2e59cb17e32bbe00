UNWIND range(0, size($ids) - 1) AS n
MERGE (t:Topic {id: $ids[n]}) ON CREATE SET t.label = $labels[n], t.declared = false
