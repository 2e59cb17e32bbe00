"""What can be checked of the containers without an engine."""

import re
from pathlib import Path

import yaml

from graphsvc.cli import COMMANDS
from tests.conftest import IMAGE

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_compose_runs_the_tested_neo4j_privately():
    assert SERVICES["neo4j"]["image"] == IMAGE
    assert all(port.startswith("127.0.0.1:") for port in SERVICES["neo4j"]["ports"])
    assert ":?" in SERVICES["neo4j"]["environment"]["NEO4J_AUTH"]
    assert ":?" in SERVICES["api"]["environment"]["GRAPHSVC_API_KEY"]


def test_the_loader_and_the_api_share_versions_and_use_real_settings():
    loader, api = SERVICES["loader"], SERVICES["api"]
    assert loader["command"][0] in COMMANDS
    assert api["volumes"][0] in loader["volumes"]
    source = "".join(path.read_text() for path in (ROOT / "graphsvc").rglob("settings.py"))
    assert set(api["environment"]) <= set(re.findall(r"[A-Z4_]+", source))
