MATCH (u:User) WHERE u.id > $after
  AND (toLower(u.id) CONTAINS toLower($search) OR toLower(u.name) CONTAINS toLower($search))
RETURN u.id AS id, u.id AS key ORDER BY u.id LIMIT $limit
