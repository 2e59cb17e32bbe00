UNWIND $hashes AS hash
MATCH (e:Erased {hash: hash}) USING INDEX e:Erased(hash)
RETURN collect(hash) AS hashes
