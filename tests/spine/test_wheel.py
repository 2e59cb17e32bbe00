import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
PACKAGES = [ROOT / "graphsvc", *ROOT.glob("*/graphsvc_*")]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    [path] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(wheel):
    sources = {
        path.relative_to(package.parent).as_posix()
        for package in PACKAGES
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == sources
    assert all(name.startswith("graphsvc") for name in wheel.namelist())
    assert {Path(name).suffix for name in sources} >= {".cypher", ".txt", ".tsv", ".html", ".css", ".js", ".sha256"}


def test_the_unpacked_wheel_finds_its_data_without_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path)
    program = """
import sys, graphsvc_cypher
from graphsvc.localdb.jars import SUMS
from graphsvc_loaders.generator import generate
from graphsvc_loaders.images.concepts import read_concepts
assert graphsvc_cypher.migrations() and SUMS.read_text() and read_concepts(None) and generate("data", 5, 5, 5, 5)
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("graphsvc")), sep="\\n")
"""
    used = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).splitlines()
    assert used
    assert all(Path(file).is_relative_to(tmp_path) for file in used)
