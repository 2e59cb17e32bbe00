MATCH (m:Meta {id: 'graph'})
RETURN coalesce(m.described, false) OR EXISTS { (p:Post) WHERE p.text IS NOT NULL } AS described
