// Other people's ids are theirs, so neighbours appear as scores alone.
MATCH (u:User {id: $id})
RETURN properties(u) AS profile,
  COLLECT {
    MATCH (u)-[:AUTHORED]->(p)
    RETURN p {.*, createdAt: toString(p.createdAt),
      brandId: head([(b)-[:PUBLISHED]->(p) | b.id]),
      repliesTo: head([(p)-[:REPLIES_TO]->(parent) | parent.id]),
      topics: [(p)-[about:ABOUT]->(t) | about {.*, topic: t.label}]} ORDER BY p.id
  } AS posts,
  [(u)-[r:LIKED]->(p) | r {.*, postId: p.id, at: toString(r.at)}] AS likes,
  [(u)-[r:UNLIKED]->(p) | r {.*, postId: p.id, at: toString(r.at)}] AS unlikes,
  [(u)-[r:DISMISSED]->(p) | r {.*, postId: p.id, at: toString(r.at)}] AS dismissals,
  [(u)-[r:INTERESTED_IN]->(t) | r {.*, topic: t.label}] AS interests,
  [(u)-[r:SIMILAR_TO]->() | properties(r)] AS similarUsers,
  [(u)<-[r:SIMILAR_TO]-() | properties(r)] AS similarToUsers
