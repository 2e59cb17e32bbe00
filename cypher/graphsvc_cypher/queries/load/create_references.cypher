// Posts that rows name but do not describe. A revision is given only if they are candidates.
UNWIND $ids AS id
CREATE (p:Post {id: id})
WITH p WHERE $revision IS NOT NULL
SET p:BrandPost, p.revision = $revision
