// A like lasts as long as any of the records that made it: a like and a repost share one edge.
UNWIND range(0, size($users) - 1) AS i
MATCH (u:User {id: $users[i]})-[liked:LIKED]->() USING INDEX u:User(id)
WITH liked, [record IN liked.records WHERE NOT record IN $records[i]] AS kept
WHERE size(kept) < size(liked.records)
SET liked.records = kept
WITH liked WHERE size(kept) = 0
DELETE liked
