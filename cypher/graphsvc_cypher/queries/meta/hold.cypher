MERGE (m:Meta {id: $name})
SET m.heldAt = datetime()
