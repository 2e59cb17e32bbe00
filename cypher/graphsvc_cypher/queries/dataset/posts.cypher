MATCH (p:Post) WHERE p.id > $after
WITH p ORDER BY p.id LIMIT $size
RETURN collect([
  p.id, p:BrandPost, coalesce(p.text, ''), p.createdAt.epochSeconds, coalesce(p.image, ''),
  head([(u)-[:AUTHORED]->(p) | u.id]),
  head([(b)-[:PUBLISHED]->(p) | b.id]),
  head([(p)-[:REPLIES_TO]->(parent) | parent.id]),
  [(p)-[:ABOUT {origin: 'tag'}]->(t) | t.id],
  p.imageVector
]) AS rows
