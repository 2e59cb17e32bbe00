// Every cluster, with its most followed topics.
MATCH (c:Cluster)<-[:IN_CLUSTER]-(t:Topic)
WITH c, t ORDER BY COUNT { (t)<-[:INTERESTED_IN]-() } DESC, t.id
RETURN c.id AS cluster, c.label AS label, count(t) AS size, collect(t.label)[..10] AS topics
ORDER BY size DESC
