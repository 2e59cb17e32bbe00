UNWIND $ids AS id
MATCH (u:User {id: id})
RETURN id, u.name AS name, u.age AS age, u.ageBand AS age_band, u.gender AS gender,
  coalesce(u.optedOut, false) AS opted_out,
  NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge AS profiled,
  COUNT { (u)-[:LIKED]->() } AS like_count, COUNT { (u)-[:AUTHORED]->() } AS post_count
