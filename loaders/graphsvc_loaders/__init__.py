"""Files into the graph, and the jobs that derive features from it."""
