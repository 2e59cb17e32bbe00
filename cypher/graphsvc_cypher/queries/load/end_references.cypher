// Once any post is described, those known only by reference stop being candidates.
MATCH (m:Meta {id: 'graph'})
SET m.described = true
WITH m
MATCH (p:BrandPost) WHERE p.text IS NULL AND NOT (p)<-[:PUBLISHED|AUTHORED]-()
REMOVE p:BrandPost, p.textFeatures, p.termIds, p.terms, p.termWeights, p.imageFeatures
SET p.revision = $revision
