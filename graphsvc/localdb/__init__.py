"""The Neo4j server that graphsvc runs when it is given none."""
