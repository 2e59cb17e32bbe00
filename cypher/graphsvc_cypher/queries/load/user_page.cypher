MATCH (u:User) WHERE u.id > $after
WITH u ORDER BY u.id LIMIT $size
RETURN collect([u.id, COLLECT { MATCH (u)-[liked:LIKED]->() UNWIND liked.records AS record RETURN record }]) AS rows
