// Scenario 1, the topic-topic graph: the most followed topics and their neighbours.
MATCH (t:Topic) WHERE (t)-[:SIMILAR_TO]->()
WITH t ORDER BY COUNT { (t)<-[:INTERESTED_IN]-() } DESC, t.id LIMIT 15
MATCH (t)-[s:SIMILAR_TO]->(other:Topic)
RETURN t, s, other
