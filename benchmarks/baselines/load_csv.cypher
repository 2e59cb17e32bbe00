// Baseline L: the usual way to load a file of likes into Neo4j.
LOAD CSV WITH HEADERS FROM 'file:///likes.csv' AS row
CALL (row) {
  MERGE (u:User {id: row.user_id})
  MERGE (p:Post {id: row.post_id})
  MERGE (u)-[:LIKED]->(p)
} IN TRANSACTIONS OF 10000 ROWS
