UNWIND range(0, size($ids) - 1) AS i
MATCH (u:User {id: $ids[i]})
SET u.textFeatures = null // takes the lock, so that an opt-out cannot slip in after the check
WITH u, i WHERE NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
SET u.textFeatures = $lsa[i], u.lexiconFeatures = $lexicon[i], u.terms = $terms[i], u.termWeights = $weights[i]
