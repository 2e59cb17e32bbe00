"""Rankers, as pure NumPy on arrays."""
