"""Statistics about audiences, with users as the unit."""
