"""The GraphQL API and its server."""
