UNWIND $ids AS id
MATCH (p:Post {id: id}) USING INDEX p:Post(id)
SET p:BrandPost, p.revision = $revision
