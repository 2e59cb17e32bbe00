// A null parameter keeps what is stored.
MERGE (p:Post {id: $id})
ON CREATE SET p.createdAt = datetime()
FOREACH (_ IN CASE WHEN p.text <> $text THEN [1] ELSE [] END |
  REMOVE p.textFeatures, p.termIds, p.terms, p.termWeights)
SET p.text = coalesce($text, p.text, ''), p.url = coalesce($url, p.url), p.revision = $revision,
  p.createdAt = coalesce(datetime($createdAt), p.createdAt), p.candidate = coalesce($candidate, p.candidate)
WITH p
MATCH (tombstone:Erased {hash: $hash})
DELETE tombstone
