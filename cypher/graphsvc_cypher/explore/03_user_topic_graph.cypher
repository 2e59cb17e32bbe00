// Scenario 1, the user-topic graph: some users and all their interests. The bound on the id lets the index give the order.
MATCH (u:User) WHERE u.id > '' AND NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, 18) >= 18
  AND EXISTS { (u)-[:INTERESTED_IN]->() }
WITH u ORDER BY u.id LIMIT 20
MATCH (u)-[i:INTERESTED_IN]->(t:Topic)
RETURN u, i, t
