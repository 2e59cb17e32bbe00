// Baseline C: the posts most often liked by those who share a like with this user.
MATCH (u:User {id: $id})
WITH u, [(u)-[:LIKED]->(own) | own] AS liked
MATCH (u)-[:LIKED]->()<-[:LIKED]-()-[:LIKED]->(p)
WITH liked, p, count(*) AS score
WHERE NOT p IN liked
WITH p, score ORDER BY score DESC LIMIT 10
OPTIONAL MATCH (b:Brand)-[:PUBLISHED]->(p)
RETURN p.id AS id, p.text AS text, score, b.id AS brand_id, b.name AS brand_name
