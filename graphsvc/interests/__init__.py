"""Topics in text and the interests that follow from them, as pure NumPy."""
