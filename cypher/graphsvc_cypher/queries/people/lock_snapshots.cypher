// Held while rows are blanked, by any process on any machine, so that no rewrite undoes another.
MERGE (m:Meta {id: 'snapshots'})
SET m.lock = true REMOVE m.lock
