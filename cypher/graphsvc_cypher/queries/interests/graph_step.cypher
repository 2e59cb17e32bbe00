// The strongest links of each of these users and topics, and of which kinds of edge they are.
MATCH (m:Meta {id: 'graph'})
CALL () {
  MATCH (u:User) WHERE u.id IN $users RETURN u AS node
  UNION ALL
  MATCH (t:Topic) WHERE t.id IN $topics RETURN t AS node
}
CALL (node, m) {
  MATCH (node)-[edge:SIMILAR_TO|INTERESTED_IN]-(o)
  WHERE CASE type(edge)
      WHEN 'SIMILAR_TO' THEN startNode(edge) = node AND CASE WHEN o:User THEN $userUser ELSE $topicTopic END
      ELSE $userTopic
    END
    AND (edge.origin = 'declared' OR edge.version = m.version)
    AND NOT coalesce(o.optedOut, false) AND coalesce(o.ageLow, $minAge) >= $minAge
  WITH edge, o, coalesce(edge.score, edge.weight, 1.0) AS weight
  ORDER BY type(edge) = 'INTERESTED_IN' AND o:User, weight DESC, o.id LIMIT $fanOut
  RETURN collect([CASE WHEN o:User THEN 'user' ELSE 'topic' END, o.id, edge.origin]) AS links
}
RETURN CASE WHEN node:User THEN 'user' ELSE 'topic' END AS kind, node.id AS id, links
