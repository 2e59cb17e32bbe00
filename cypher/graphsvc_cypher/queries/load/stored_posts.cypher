UNWIND $ids AS id
MATCH (p:Post {id: id}) USING INDEX p:Post(id)
RETURN collect({
  post_id: id, labelled: p:BrandPost, candidate: p.candidate, text: p.text, url: p.url,
  image: p.image, image_vector: p.imageVector,
  created_at: p.createdAt.epochMillis * 1000 + p.createdAt.microsecond % 1000,
  author_id: head([(u)-[:AUTHORED]->(p) | u.id]),
  brand_id: head([(b)-[:PUBLISHED]->(p) | b.id]),
  about_post_id: head([(p)-[:REPLIES_TO]->(parent) | parent.id]),
  tags: [(p)-[:ABOUT {origin: 'tag'}]->(t) | t.id]
}) AS posts
