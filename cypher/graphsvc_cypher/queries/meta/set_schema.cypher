MATCH (m:Meta {id: 'graph'})
SET m.schema = $schema
