"""The jobs that join loaders and models: build, publish, evaluate."""
