"""Small files for the input tests, and plain views of what they become."""

import json
from dataclasses import fields, is_dataclass

import numpy as np
import scipy.sparse as sp

from graphsvc_loaders.readers import LoadOptions, LoadReport, read_batches

SOURCE_DATA = """
RETURN COLLECT {
    MATCH (n) WHERE NOT n:Meta AND (NOT n:Topic OR EXISTS { (n)--() })
    RETURN [labels(n), n {.*, revision: null}]
  } AS nodes,
  COLLECT { MATCH (a)-[r]->(b) RETURN [a.id, type(r), b.id, properties(r)] } AS links
"""


def write(folder, **files):
    """`likes_csv="..."` writes likes.csv; a list becomes JSON Lines."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        if isinstance(content, list):
            content = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in content)
        data = content if isinstance(content, bytes) else content.encode()
        (folder / ".".join(name.split("_"))).write_bytes(data)
    return folder


def read(path, **options):
    """The good rows, and the report."""
    report = LoadReport()
    return [row for batch in read_batches(path, LoadOptions(**options), report) for row in batch.rows()], report


def causes(report):
    return {rejection.line: rejection.cause for rejection in report.rejections}


def values(graph, query):
    """A query's rows, sorted; bare values if it has one column."""
    rows = [tuple(row.values()) for row in graph.run_text(query)]
    return sorted((row[0] if len(row) == 1 else row for row in rows), key=str)


def likes(graph):
    return values(graph, "MATCH (u)-[:LIKED]->(p) RETURN u.id, p.id")


def candidates(graph):
    return values(graph, "MATCH (p:BrandPost) RETURN p.id")


def contents(graph):
    """Every node and relationship but for unused topics, in a form that compares."""
    [found] = graph.run_text(SOURCE_DATA)
    nodes = [[sorted(labels), properties] for labels, properties in found["nodes"]]
    return sorted(json.dumps(item, sort_keys=True, default=str) for item in nodes + found["links"])


def wipe(graph):
    graph.run_text("MATCH (n) WHERE NOT n:Meta DETACH DELETE n")
    graph.run_text("MATCH (m:Meta) REMOVE m.described")


def plain(value):
    """A Dataset as lists and dictionaries."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if sp.issparse(value):
        return plain(value.toarray())
    return np.nan_to_num(value, nan=-7).tolist() if isinstance(value, np.ndarray) else value


def commit(did, collection, rkey, record=None):
    """A Jetstream event; without a record, a deletion."""
    body = {
        "operation": "create" if record else "delete",
        "collection": f"app.bsky.feed.{collection}",
        "rkey": rkey,
    }
    body |= {"record": record} if record else {}
    return {"did": did, "time_us": 1_750_000_000_000_000, "kind": "commit", "commit": body}


def uri(did, rkey):
    return f"at://{did}/app.bsky.feed.post/{rkey}"


def liking(post):
    return {"createdAt": "2026-01-01T00:00:00Z", "subject": {"uri": post}}
