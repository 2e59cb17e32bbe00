"""A scan for each row of a batch makes a job quadratic, which no small test would show."""

import re

import pytest

from graphsvc_cypher import ROOT

BATCHED = [path for path in sorted((ROOT / "queries").rglob("*.cypher")) if "UNWIND" in path.read_text()]


def repeated_scans(plan, repeated=False):
    operator = plan["operatorType"]
    found = [plan["args"]["Details"]] if repeated and "Scan" in operator else []
    for place, child in enumerate(plan.get("children", [])):
        found += repeated_scans(child, repeated or (place == 1 and bool(re.search("Apply|Foreach", operator))))
    return found


def scans_of(runtime, text):
    return repeated_scans(runtime.graph.driver.execute_query(f"EXPLAIN {text}").summary.plan)


def test_a_look_up_without_an_index_is_seen(module_runtime):
    assert scans_of(module_runtime, "UNWIND $ids AS id MATCH (p:BrandPost {id: id}) SET p.seen = true")


@pytest.mark.parametrize("path", BATCHED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_no_batched_query_scans_for_each_row(module_runtime, path):
    assert scans_of(module_runtime, path.read_text()) == []
