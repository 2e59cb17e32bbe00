// Who may be profiled now, and the candidates that still exist, with their brands.
MATCH (m:Meta {id: 'graph'})
CALL () {
  MATCH (u:User) WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  RETURN collect(u.id) AS users
}
CALL () {
  MATCH (p:BrandPost)
  OPTIONAL MATCH (b:Brand)-[:PUBLISHED]->(p)
  RETURN collect(p.id) AS posts, collect(coalesce(b.id, '')) AS brands
}
RETURN m.version AS version, users, posts, brands,
  COLLECT { MATCH (b:Brand) WHERE b.id IN $brandIds RETURN b.id } AS found
