UNWIND $ids AS id
MATCH (p:Post {id: id}) USING INDEX p:Post(id)
REMOVE p:BrandPost, p.textFeatures, p.termIds, p.terms, p.termWeights, p.imageFeatures
SET p.revision = $revision
