"""Similar users: personality, demographics and topics, as pure NumPy."""
