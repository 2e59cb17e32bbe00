// The columns of the posts table, then whether the post is a candidate now.
MATCH (p:Post) WHERE p.id > $after
WITH p ORDER BY p.id LIMIT $size
RETURN collect([
  p.id, p.text,
  head([(b)-[:PUBLISHED]->(p) | b.id]),
  head([(u)-[:AUTHORED]->(p) | u.id]),
  p.image, p.imageVector, toString(p.createdAt),
  COLLECT { MATCH (p)-[:ABOUT {origin: 'tag'}]->(t) RETURN t.label ORDER BY t.id },
  p.url, p.candidate,
  head([(p)-[:REPLIES_TO]->(parent) | parent.id]),
  p:BrandPost
]) AS rows
