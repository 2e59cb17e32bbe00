MATCH (e:Erased {hash: $hash})
RETURN coalesce(e.pending, []) AS posts
