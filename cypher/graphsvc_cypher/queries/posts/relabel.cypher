// Unless stated, every post is a candidate except those with an author and no brand.
MATCH (p:Post {id: $id})
WITH p, coalesce(p.candidate, EXISTS { (p)<-[:PUBLISHED]-() } OR NOT EXISTS { (p)<-[:AUTHORED]-() }) AS candidate
FOREACH (_ IN CASE WHEN candidate THEN [1] ELSE [] END | SET p:BrandPost)
FOREACH (_ IN CASE WHEN candidate THEN [] ELSE [1] END | REMOVE p:BrandPost)
