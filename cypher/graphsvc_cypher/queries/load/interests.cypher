UNWIND range(0, size($users) - 1) AS i
MATCH (u:User {id: $users[i]}) USING INDEX u:User(id)
MATCH (t:Topic {id: $topics[i]}) USING INDEX t:Topic(id)
CALL (u, t) { MATCH (u)-[mined:INTERESTED_IN {origin: 'mined'}]->(t) DELETE mined }
MERGE (u)-[interest:INTERESTED_IN {origin: 'declared'}]->(t)
SET interest.weight = coalesce($weights[i], interest.weight, 1.0)
