UNWIND range(0, size($ids) - 1) AS i
MATCH (p:BrandPost {id: $ids[i]})
SET p.textFeatures = $lsa[i], p.terms = $terms[i], p.termWeights = $weights[i]
