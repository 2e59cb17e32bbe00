UNWIND $ids AS id
MATCH (p:Post {id: id}) USING INDEX p:Post(id)
RETURN collect(id) AS ids
