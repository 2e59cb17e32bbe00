MATCH (m:Meta {id: 'graph'})
RETURN m.schema AS schema, m.version AS version, m.catalogue AS catalogue
