MATCH (e:Erased {hash: $hash})
REMOVE e.pending
