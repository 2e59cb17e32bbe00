// By the label, not the index of ids, which would walk every timeline post.
MATCH (p:BrandPost) WHERE p.id > $after
  AND (p.id STARTS WITH $search OR toLower(p.text) CONTAINS toLower($search))
RETURN p.id AS id, p.id AS key ORDER BY p.id LIMIT $limit
