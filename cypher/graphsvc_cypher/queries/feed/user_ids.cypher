MATCH (u:User) WHERE u.id > $after
WITH u ORDER BY u.id LIMIT $size
RETURN collect([u.id, NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge]) AS rows
