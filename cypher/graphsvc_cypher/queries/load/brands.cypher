// Returns the brands that changed.
UNWIND range(0, size($ids) - 1) AS i
MERGE (b:Brand {id: $ids[i]})
WITH b, $given[i] AS given WHERE any(key IN keys(given) WHERE b[key] IS NULL OR b[key] <> given[key])
SET b += given
RETURN collect(b.id) AS changed
