// The clusters in which a user's interests lie. Dividing by the size stops large clusters from always winning.
// :param {user: 'u1'}
MATCH (u:User {id: $user})-[i:INTERESTED_IN]->(t:Topic)-[:IN_CLUSTER]->(c:Cluster)
WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, 18) >= 18
WITH c, sum(i.weight) AS weight, collect(t.id) AS topics
RETURN c.id AS cluster, c.label AS label, weight / c.size AS concentration, topics
ORDER BY concentration DESC
