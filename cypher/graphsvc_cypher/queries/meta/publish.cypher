MATCH (m:Meta {id: 'graph'})
SET m.version = $version
