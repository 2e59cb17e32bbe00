// Other versions' edges, and any that were written while their user opted out.
MATCH (u:User)
CALL (u) {
  WITH NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge AS profiled
  MATCH (u)-[edge:INTERESTED_IN|SIMILAR_TO]-()
  WHERE CASE WHEN profiled THEN startNode(edge) = u AND edge.version <> $version ELSE edge.version IS NOT NULL END
  DELETE edge
} IN TRANSACTIONS OF 2000 ROWS
