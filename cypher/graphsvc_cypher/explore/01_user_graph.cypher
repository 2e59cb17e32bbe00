// Scenario 1, the user-user graph: the closest pairs of users.
MATCH (u:User)-[s:SIMILAR_TO]->(other:User)
RETURN u, s, other ORDER BY s.score DESC, u.id, other.id LIMIT 100
