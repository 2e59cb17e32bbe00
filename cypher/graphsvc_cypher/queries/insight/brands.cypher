// The named brands; or, with no names, the most liked ones.
MATCH (b:Brand) WHERE $ids = [] OR b.id IN $ids
OPTIONAL MATCH (b)-[:PUBLISHED]->(p)
WITH b, sum(COUNT { (p)<-[:LIKED]-() }) AS likes
RETURN b.id AS id, coalesce(b.name, b.id) AS name ORDER BY likes DESC, id LIMIT $limit
