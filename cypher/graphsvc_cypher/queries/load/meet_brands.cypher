UNWIND $ids AS id
MERGE (:Brand {id: id})
