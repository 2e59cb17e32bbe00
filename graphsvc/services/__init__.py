"""What the CLI and the API both call."""
