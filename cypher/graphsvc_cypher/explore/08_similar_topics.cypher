// A topic's neighbours.
// :param {topic: 'espresso'}
MATCH (:Topic {id: $topic})-[s:SIMILAR_TO]->(other:Topic)
RETURN other.id AS topic, s.score AS score ORDER BY score DESC
