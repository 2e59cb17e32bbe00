UNWIND $ids AS id
MATCH (p:Post {id: id}) WHERE p:BrandPost
RETURN p.id AS id, p.text AS text, p.createdAt.epochSeconds AS createdAt, p.url AS url, p.image AS image,
  head([(b:Brand)-[:PUBLISHED]->(p) | [b.id, b.name, b.industry]]) AS brand
