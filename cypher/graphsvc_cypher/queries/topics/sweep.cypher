// Other versions' clusters and topic edges, then the mined topics that nothing uses any more.
CALL () { MATCH (c:Cluster) WHERE c.version <> $version DETACH DELETE c }
CALL () { MATCH (:Topic)-[similar:SIMILAR_TO]->() WHERE similar.version <> $version DELETE similar }
CALL () { MATCH (t:Topic) WHERE t.embedding IS NOT NULL AND NOT (t)-[:IN_CLUSTER]->() REMOVE t.embedding }
CALL () { MATCH (t:Topic) WHERE NOT coalesce(t.declared, false) AND NOT (t)--() DELETE t }
