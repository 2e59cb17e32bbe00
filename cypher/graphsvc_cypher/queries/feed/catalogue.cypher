// The revision is read first: whatever is stamped with it or less is in the rest of the answer.
MATCH (m:Meta {id: 'graph'})
WITH m.catalogue AS revision
RETURN revision,
  COLLECT { MATCH (p:BrandPost) RETURN p.id } AS ids,
  COLLECT { MATCH (b:Brand) RETURN [b.id, b.name, b.industry] } AS brands,
  COLLECT {
    MATCH (p:BrandPost) WHERE $since < 0 OR p.revision > $since
    RETURN [
      p.id, p.revision, p.text, p.createdAt.epochSeconds, p.url,
      head([(b)-[:PUBLISHED]->(p) | b.id]),
      head([(u)-[:AUTHORED]->(p) | u.id]),
      [(p)-[:ABOUT {origin: 'tag'}]->(t) | t.id]
    ]
  } AS changed
