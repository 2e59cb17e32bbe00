"""The browser explorer: static files that talk only to /graphql."""
