UNWIND range(0, size($ids) - 1) AS i
MATCH (p:Post {id: $ids[i]}) USING INDEX p:Post(id)
WHERE p:BrandPost
SET p.textFeatures = $lsa[i], p.terms = $terms[i], p.termWeights = $weights[i]
