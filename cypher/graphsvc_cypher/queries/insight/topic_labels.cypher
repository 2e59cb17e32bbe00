MATCH (t:Topic) WHERE t.id IN $ids
RETURN t.id AS id, coalesce(t.label, t.id) AS label
