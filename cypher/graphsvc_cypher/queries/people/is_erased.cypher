RETURN EXISTS { (:Erased {hash: $hash}) } AS erased
