UNWIND $ids AS id
MATCH (b:Brand {id: id})-[:PUBLISHED]->(p:BrandPost) USING INDEX b:Brand(id)
SET p.revision = $revision
