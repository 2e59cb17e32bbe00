// Whole nodes, each with its relationships to the others. Derived ones are those of the published version.
MATCH (m:Meta {id: 'graph'})
WITH m, COLLECT { MATCH (u:User) WHERE u.id IN $userIds RETURN u }
  + COLLECT { MATCH (t:Topic) WHERE t.id IN $topicIds RETURN t } AS nodes
UNWIND nodes AS node
RETURN node, [(node)-[r]->(other) WHERE other IN nodes AND type(r) IN $kinds
  AND coalesce(r.version = m.version, true) | {kind: type(r), end: id(other), properties: properties(r)}] AS links
