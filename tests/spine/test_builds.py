"""Whatever happens to a build, the published version stays whole."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.pipeline.build import build
from graphsvc.services.publishing import KEPT_VERSIONS, prune
from graphsvc.services.runtime import Runtime
from graphsvc.snapshot.versions import Manifest, new_version
from tests.spine import dying_build
from tests.support import cli, environment

NO_SENTENCES = {"GRAPHSVC_SENTENCE_MODEL": "none"}
DERIVED_VERSIONS = "MATCH ()-[r]->() WHERE r.version IS NOT NULL RETURN collect(DISTINCT r.version) AS versions"


def answers(built):
    """From commands that start afresh, so nothing is remembered."""
    built.versions.open(built.published_version()).verify()
    found = [cli(built.settings, command, "--all").stdout for command in ("recommend", "interests", "similar")]
    assert all(answer.count("\n") > 30 for answer in found)
    return found


def folders(built):
    return {path.name for path in (built.settings.home / "versions").iterdir()}


def listed(built):
    return {entry["version"]: entry for entry in json.loads(cli(built.settings, "models", "--json").stdout)}


def derived_versions(built):
    return built.graph.run_text(DERIVED_VERSIONS)[0]["versions"]


@pytest.mark.parametrize("moment", ["saving", "publishing"])
def test_a_killed_build_changes_no_answer_and_the_next_one_clears_up(built, moment):
    version, before, known = built.published_version(), answers(built), folders(built)
    variables = os.environ | environment(built.settings) | NO_SENTENCES
    killed = subprocess.run([sys.executable, dying_build.__file__, moment], env=variables)
    assert killed.returncode == -signal.SIGKILL
    assert len(folders(built) - known) == 1
    assert (built.published_version(), answers(built)) == (version, before)

    following = build(built, model="ease").version
    assert derived_versions(built) == [following]
    assert folders(built) == set(listed(built))
    cli(built.settings, "models", "--rollback", "previous")
    assert built.published_version() == version


def test_a_build_that_runs_out_of_disk_says_so_and_leaves_nothing(built, monkeypatch):
    version, before, known = built.published_version(), answers(built), folders(built)
    doomed = built.settings.home / "versions" / new_version()
    (doomed / "users").mkdir(parents=True)
    (doomed / "users" / "liked.npz.new").symlink_to("/dev/full")
    monkeypatch.setattr("graphsvc.pipeline.build.new_version", lambda: doomed.name)
    message = cli(built.settings, "build", "--model", "popular", status=1, **NO_SENTENCES).stderr
    assert "No space left" in message
    assert "still serves" in message
    assert (built.published_version(), answers(built), folders(built)) == (version, before, known)


def test_two_builds_at_once_take_turns(built):
    def build_apart(model):
        with Runtime(built.settings) as own:
            return build(own, model=model).version

    with ThreadPoolExecutor(2) as pool:
        earlier, later = sorted(pool.map(build_apart, ["popular", "ease"]))
    assert [built.published_version()] == derived_versions(built) == [later]
    built.versions.open(earlier).verify()
    answers(built)


def test_models_lists_versions_and_previous_is_the_one_that_served(built):
    first, before = build(built, model="ease").version, answers(built)
    cli(built.settings, "train", "--model", "content", **NO_SENTENCES)
    assert built.published_version() == first
    last = build(built, model="popular").version
    assert answers(built) != before
    assert [entry["model"] for entry in listed(built).values()][-3:] == ["ease", "content", "popular"]
    assert [version for version, entry in listed(built).items() if entry["published"]] == [last]

    result = cli(built.settings, "models", "--rollback", "previous")
    assert first in result.stderr
    assert [line.split("|")[1].strip() for line in result.stdout.splitlines() if " yes " in line] == [first]
    assert (answers(built), derived_versions(built)) == (before, [first])


def test_a_rollback_to_a_missing_or_damaged_version_changes_nothing(built):
    damaged, version = built.published_version(), build(built, model="ease").version
    part = built.settings.home / "versions" / damaged / "models" / "popular.npz"
    part.write_bytes(part.read_bytes()[:-30])
    for target in (damaged, "20200101-000000-0000", "../neo4j"):
        assert "graphsvc build" in cli(built.settings, "models", "--rollback", target, status=1).stderr
    assert [built.published_version()] == derived_versions(built) == [version]
    built.versions.remove(damaged)


def test_an_erased_user_is_gone_from_a_version_restored_from_a_backup(built, tmp_path):
    old = built.published_version()
    folder = built.settings.home / "versions" / old
    shutil.move(folder, tmp_path / "backup")
    build(built, model="popular")
    cli(built.settings, "person", "erase", "u7")
    shutil.move(tmp_path / "backup", folder)
    assert "u7" in built.versions.open(old).users

    cli(built.settings, "models", "--rollback", old)
    assert "u7" not in built.versions.open(old).users
    assert not any("u7," in answer for answer in answers(built))


def test_pruning_keeps_the_newest_versions_the_published_one_and_the_way_back(built):
    previous, published = built.published_version(), build(built, model="popular").version
    newer = [f"29990101-000000-{number:04}" for number in range(KEPT_VERSIONS + 1)]
    for number, version in enumerate(newer):
        built.versions.save(Manifest(version, 1e12 + number, "popular"), {})
    prune(built)
    assert folders(built) == {previous, published, *newer[1:]}
    built.versions.keep_only([published])
    assert "graphsvc models" in cli(built.settings, "models", "--rollback", "previous", status=1).stderr
