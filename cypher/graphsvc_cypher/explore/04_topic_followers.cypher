// Scenario 2: who is interested in a topic?
// :param {topic: 'espresso'}
MATCH (u:User)-[i:INTERESTED_IN]->(t:Topic {id: $topic})
WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, 18) >= 18
RETURN u, i, t ORDER BY i.weight DESC, i.origin, u.id LIMIT 100
