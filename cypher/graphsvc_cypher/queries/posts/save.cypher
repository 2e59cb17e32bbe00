// A null parameter keeps what is stored.
MERGE (p:Post {id: $id})
ON CREATE SET p.createdAt = datetime()
WITH p, p.text <> $text AS rewritten
SET p.text = coalesce($text, p.text, ''), p.url = coalesce($url, p.url), p.revision = $revision,
  p.createdAt = coalesce(datetime($createdAt), p.createdAt), p.candidate = coalesce($candidate, p.candidate)
FOREACH (_ IN CASE WHEN rewritten THEN [1] ELSE [] END |
  REMOVE p.textFeatures, p.termIds, p.terms, p.termWeights)
WITH p
CALL (p) {
  MATCH (p)<-[old:PUBLISHED|AUTHORED]-()
  WHERE CASE type(old) WHEN 'PUBLISHED' THEN $brandId ELSE $authorId END IS NOT NULL
  DELETE old
}
CALL (p) { MATCH (p)-[old:ABOUT {origin: 'tag'}]->() WHERE $topicIds IS NOT NULL DELETE old }
CALL () { MATCH (tombstone:Erased {hash: $hash}) DELETE tombstone }
FOREACH (id IN [id IN [$brandId] WHERE id IS NOT NULL] | MERGE (b:Brand {id: id}) CREATE (b)-[:PUBLISHED]->(p))
FOREACH (id IN [id IN [$authorId] WHERE id IS NOT NULL] | MERGE (u:User {id: id}) CREATE (u)-[:AUTHORED]->(p))
FOREACH (i IN range(0, size(coalesce($topicIds, [])) - 1) |
  MERGE (t:Topic {id: $topicIds[i]})
  SET t.label = CASE WHEN t.declared THEN t.label ELSE $labels[i] END, t.declared = true
  CREATE (p)-[:ABOUT {origin: 'tag'}]->(t))
WITH p, coalesce(p.candidate, EXISTS { (p)<-[:PUBLISHED]-() } OR NOT EXISTS { (p)<-[:AUTHORED]-() }) AS candidate
FOREACH (_ IN CASE WHEN candidate THEN [1] ELSE [] END | SET p:BrandPost)
FOREACH (_ IN CASE WHEN candidate THEN [] ELSE [1] END | REMOVE p:BrandPost)
