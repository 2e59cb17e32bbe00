MATCH (b:Brand) WHERE b.id > $after
WITH b ORDER BY b.id LIMIT $size
RETURN collect([b.id, b.name, b.industry]) AS rows
