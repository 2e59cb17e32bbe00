// New posts, with their authors.
UNWIND range(0, size($ids) - 1) AS i
CREATE (p:Post {
  id: $ids[i], text: $text[i], url: $url[i], image: $image[i], imageVector: $image_vector[i],
  candidate: $candidate[i],
  createdAt: CASE WHEN $seconds[i] IS NOT NULL THEN datetime.fromepoch($seconds[i], $nanos[i]) END
})
WITH p, i
MATCH (u:User {id: $author_id[i]}) USING INDEX u:User(id)
CREATE (u)-[:AUTHORED]->(p)
