MATCH (m:Meta {id: 'graph'}), (:Topic {id: $id})<-[i:INTERESTED_IN]-(u:User)
WHERE (i.origin = 'declared' OR ($mined AND i.version = m.version))
  AND NOT coalesce(u.optedOut, false) AND coalesce(u.ageLow, $minAge) >= $minAge
WITH u, min([i.origin, coalesce(i.weight, 1.0)]) AS interest // declared comes before mined
RETURN u.id AS id, interest[1] AS weight, interest[0] AS origin
ORDER BY weight DESC, origin, id SKIP $offset LIMIT $first
