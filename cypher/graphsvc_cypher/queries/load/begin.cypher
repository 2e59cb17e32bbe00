// The lock makes batches take turns with each other and with erasures, so a batch may check, then create.
MATCH (m:Meta {id: 'graph'})
SET m.lock = true REMOVE m.lock
RETURN coalesce(m.described, false) AS described, EXISTS { (:Erased) } AS anyErased
