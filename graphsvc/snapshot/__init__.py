"""Versions on disk: a rebuildable cache of arrays and JSON."""
