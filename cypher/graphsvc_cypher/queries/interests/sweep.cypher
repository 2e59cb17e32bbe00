// Other versions' edges, and any that were written while their user opted out.
MATCH (u:User)
WITH u, NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge AS profiled
CALL (u, profiled) {
  CALL (u) { MATCH (u)-[old:INTERESTED_IN|SIMILAR_TO]->() WHERE old.version <> $version DELETE old }
  WITH u WHERE NOT profiled
  MATCH (u)-[derived:INTERESTED_IN|SIMILAR_TO]-() WHERE derived.version IS NOT NULL
  DELETE derived
} IN TRANSACTIONS OF 2000 ROWS
