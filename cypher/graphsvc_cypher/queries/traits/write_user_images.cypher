// A null removes a value. The first SET takes the lock, so that the check sees a concurrent opt-out.
UNWIND range(0, size($ids) - 1) AS i
MATCH (u:User {id: $ids[i]})
SET u.imageFeatures = []
WITH u, i
SET u.imageFeatures = CASE WHEN NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  THEN $rows[i] END
