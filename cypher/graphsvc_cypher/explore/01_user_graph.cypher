// Scenario 1, the user-user graph: the closest pairs, among the neighbours of the first thousand users.
MATCH (u:User) WHERE u.id > ''
WITH u ORDER BY u.id LIMIT 1000
MATCH (u)-[s:SIMILAR_TO]->(other:User)
RETURN u, s, other ORDER BY s.score DESC, u.id, other.id LIMIT 100
