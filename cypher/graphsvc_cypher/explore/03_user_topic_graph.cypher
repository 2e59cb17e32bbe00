// Scenario 1, the user-topic graph: some users and all their interests.
MATCH (u:User) WHERE (u)-[:INTERESTED_IN]->() AND NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, 18) >= 18
WITH u ORDER BY u.id LIMIT 20
MATCH (u)-[i:INTERESTED_IN]->(t:Topic)
RETURN u, i, t
