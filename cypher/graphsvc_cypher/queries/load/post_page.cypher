MATCH (p:Post) WHERE p.id > $after
WITH p ORDER BY p.id LIMIT $size
RETURN collect([p.id]) AS rows
