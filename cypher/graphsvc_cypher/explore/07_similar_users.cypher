// A user's neighbours, with the parts of each score. A part is null unless both users have it.
// :param {user: 'u1'}
MATCH (:User {id: $user})-[s:SIMILAR_TO]->(other:User)
RETURN other.id AS user, s.score AS score,
  s.personality AS personality, s.demographics AS demographics, s.topics AS topics
ORDER BY score DESC, user
