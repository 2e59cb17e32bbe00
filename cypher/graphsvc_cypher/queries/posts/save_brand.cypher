MERGE (b:Brand {id: $id})
SET b.name = coalesce($name, b.name), b.industry = coalesce($industry, b.industry)
FOREACH (p IN [(b)-[:PUBLISHED]->(p:BrandPost) | p] | SET p.revision = $revision)
RETURN b.id AS id, b.name AS name, b.industry AS industry
