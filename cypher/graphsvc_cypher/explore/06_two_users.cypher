// Scenario 4: two users, all their interests, and the edges between them if they are similar.
// :param {user: 'u1', other: 'u2'}
MATCH (u:User {id: $user}), (other:User {id: $other})
WHERE all(each IN [u, other] WHERE NOT coalesce(each.optedOut, false) AND coalesce(each.ageLow, 18) >= 18)
RETURN u, other,
  [path = (u)-[:SIMILAR_TO]-(other) | path] AS similarity,
  [path = (u)-[:INTERESTED_IN]->() | path] + [path = (other)-[:INTERESTED_IN]->() | path] AS interests,
  COLLECT { MATCH (u)-[:INTERESTED_IN]->(t)<-[:INTERESTED_IN]-(other) RETURN DISTINCT t.id } AS shared
