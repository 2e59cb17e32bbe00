// Runs first in any transaction that changes the catalogue. Its lock orders such writers,
// so a server that has read revision n has seen every post stamped n or less.
MATCH (m:Meta {id: 'graph'})
SET m.catalogue = m.catalogue + 1
RETURN m.catalogue AS revision
