UNWIND range(0, size($users) - 1) AS i
MATCH (u:User {id: $users[i]}) USING INDEX u:User(id)
MATCH (p:Post {id: $posts[i]}) USING INDEX p:Post(id)
MERGE (u)-[dismissed:DISMISSED]->(p)
WITH dismissed, i WHERE $seconds[i] IS NOT NULL
WITH dismissed, datetime.fromepoch($seconds[i], $nanos[i]) AS at
WHERE dismissed.at IS NULL OR dismissed.at < at
SET dismissed.at = at
