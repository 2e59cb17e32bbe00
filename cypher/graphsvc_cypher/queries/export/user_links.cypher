// Each user's interests, unlikes, likes and dismissals, as rows of those tables without the user's id.
MATCH (u:User) WHERE u.id > $after
WITH u ORDER BY u.id LIMIT $size
RETURN collect([
  u.id,
  [(u)-[r:INTERESTED_IN {origin: 'declared'}]->(t) | [t.label, r.weight]],
  [(u)-[r:UNLIKED]->(p) | [p.id, toString(r.at)]],
  [(u)-[r:LIKED]->(p) | [p.id, toString(r.at), r.records]],
  [(u)-[r:DISMISSED]->(p) | [p.id, toString(r.at)]]
]) AS rows
