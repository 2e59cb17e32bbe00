UNWIND range(0, size($ids) - 1) AS i
MATCH (p:Post {id: $ids[i]})
SET p.imageFeatures = CASE WHEN p:BrandPost THEN $rows[i] END
