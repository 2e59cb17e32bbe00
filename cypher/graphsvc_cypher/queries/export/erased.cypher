MATCH (e:Erased) WHERE e.hash > $after
WITH e ORDER BY e.hash LIMIT $size
RETURN collect([e.hash]) AS rows
