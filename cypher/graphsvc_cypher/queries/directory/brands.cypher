UNWIND $ids AS id
MATCH (b:Brand {id: id})
RETURN id, b.name AS name, b.industry AS industry, COUNT { (b)-[:PUBLISHED]->() } AS post_count
