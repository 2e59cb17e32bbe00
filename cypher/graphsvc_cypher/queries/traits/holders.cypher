// Who holds inferred traits or image features now.
RETURN COLLECT {
  MATCH (u:User) WHERE u.inferredConfidence IS NOT NULL RETURN u.id
} AS inferred, COLLECT {
  MATCH (u:User) WHERE u.imageFeatures IS NOT NULL RETURN u.id
} AS pictured, COLLECT {
  MATCH (p:Post) WHERE p.imageFeatures IS NOT NULL RETURN p.id
} AS posts
