// Changed posts, each given whole. Their other links are dropped here and made again afterwards.
UNWIND range(0, size($ids) - 1) AS i
MATCH (p:Post {id: $ids[i]}) USING INDEX p:Post(id)
FOREACH (_ IN CASE WHEN p.text <> $text[i] THEN [1] ELSE [] END |
  REMOVE p.textFeatures, p.termIds, p.terms, p.termWeights)
SET p.text = $text[i], p.url = $url[i], p.image = $image[i], p.imageVector = $image_vector[i],
  p.candidate = $candidate[i],
  p.createdAt = CASE WHEN $seconds[i] IS NOT NULL THEN datetime.fromepoch($seconds[i], $nanos[i]) END
WITH p, i
CALL (p) { MATCH (p)<-[link:AUTHORED|PUBLISHED]-() DELETE link }
CALL (p) { MATCH (p)-[link:REPLIES_TO|ABOUT]->() WHERE coalesce(link.origin, 'tag') = 'tag' DELETE link }
MATCH (u:User {id: $author_id[i]}) USING INDEX u:User(id)
CREATE (u)-[:AUTHORED]->(p)
