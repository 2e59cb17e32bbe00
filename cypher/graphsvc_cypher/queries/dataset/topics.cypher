MATCH (t:Topic) WHERE t.declared
RETURN t.id AS id, t.label AS label ORDER BY id
