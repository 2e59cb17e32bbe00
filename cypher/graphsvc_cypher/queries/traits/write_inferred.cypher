// A null removes a value. The first SET takes the lock, so that the check sees a concurrent opt-out.
UNWIND range(0, size($ids) - 1) AS i
MATCH (u:User {id: $ids[i]})
SET u.inferredConfidence = []
WITH u, CASE WHEN NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
  THEN $rows[i] END AS row
SET u.inferredOpenness = row[0], u.inferredConscientiousness = row[1], u.inferredExtraversion = row[2],
  u.inferredAgreeableness = row[3], u.inferredNeuroticism = row[4], u.inferredMbti = row[5],
  u.inferredConfidence = row[6], u.inferredFeatures = row[7]
