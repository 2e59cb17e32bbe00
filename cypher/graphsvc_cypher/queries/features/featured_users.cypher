MATCH (u:User) WHERE u.textFeatures IS NOT NULL
RETURN collect(u.id) AS ids
