// Scenario 3: what is a user interested in?
// :param {user: 'u1'}
MATCH (u:User {id: $user})-[i:INTERESTED_IN]->(t:Topic)
WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, 18) >= 18
RETURN u, i, t ORDER BY i.weight DESC, i.origin, t.id
