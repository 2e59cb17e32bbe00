"""Turns the ids written into a query into variables, so that one parsed document serves every user."""

import re

TAKES_ID = re.compile(r"\b(?:id|userId|postId|after)\s*:\s*\Z")
HIDES_QUOTES = re.compile(r'[\\#]|"""|\$_')
MAX_LIFTED = 10  # `$_9` is as wide as the shortest literal
LOOK_BACK = 24


def lift_ids(query: str) -> tuple[str, dict[str, str]]:
    """The query with variables for ids and cursors, and their values. No token moves."""
    if '"' not in query or HIDES_QUOTES.search(query):
        return query, {}
    parts = query.split('"')  # code and string contents, in turn
    values: dict[str, str] = {}
    for place in range(1, len(parts) - 1, 2):
        code, text = parts[place - 1], parts[place]
        wanted = len(values) < MAX_LIFTED and TAKES_ID.search(code, max(len(code) - LOOK_BACK, 0))
        if wanted and text and text.isprintable():
            name = f"_{len(values)}"
            values[name] = text
            parts[place] = f"${name}".ljust(len(text) + 2)
        else:
            parts[place] = f'"{text}"'
    return ("".join(parts), values) if values and len(parts) % 2 else (query, {})


def declarations(template: str) -> str:
    """The variable definitions that a lifted query lacks."""
    found = re.findall(r"(\w+)\s*:\s*(\$_\d)", template)
    return " ".join(f"{name}: {'String' if argument == 'after' else 'ID'}!" for argument, name in found)
