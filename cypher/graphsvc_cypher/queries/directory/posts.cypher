UNWIND $ids AS id
MATCH (p:Post {id: id})
RETURN id, p.text AS text, p.createdAt.epochMillis / 1000.0 AS created_at, p.url AS url,
  head([(b)-[:PUBLISHED]->(p) | [b.id, b.name, b.industry]]) AS brand,
  p:BrandPost AS candidate, head([(u)-[:AUTHORED]->(p) | u.id]) AS author_id,
  COUNT { (p)<-[:LIKED]-() } AS like_count,
  COLLECT { MATCH (p)-[:ABOUT {origin: 'tag'}]->(t) RETURN t.label ORDER BY t.id } AS tags
