MATCH (b:Brand) WHERE b.id > $after
  AND (toLower(b.id) CONTAINS toLower($search) OR toLower(b.name) CONTAINS toLower($search))
RETURN b.id AS id, b.id AS key ORDER BY b.id LIMIT $limit
