"""A build gives the same parts in one process, on the local pool and on a real two-worker Ray cluster."""

import io
import sys
import time
from dataclasses import replace

import psutil
import pytest

from graphsvc.domain.assembly import PostRow, assemble
from graphsvc.domain.errors import MissingExtra
from graphsvc.domain.workers import IN_PROCESS
from graphsvc.pipeline.derive import derive
from graphsvc.snapshot import codec
from graphsvc_loaders.draft import Draft
from graphsvc_loaders.folder import read_folder
from graphsvc_loaders.generator import generate
from graphsvc_loaders.images import add_image_features
from graphsvc_loaders.workers import POSTS_WORTH_A_POOL, LocalPool, choose_workers
from tests.api.serving import eventually
from tests.models.worlds import offline
from tests.spine.sockets import listening

SMALL_CHUNKS = {
    "graphsvc.text.terms.CHUNK": 700,
    "graphsvc_loaders.topics.CHUNK": 700,
    "graphsvc_loaders.personality.timelines.CHUNK_CHARS": 50_000,
    "graphsvc_loaders.similarity.CHUNK": 70,
}


class Watched:
    """Workers that note the most chunks that each module gave them."""

    def __init__(self, workers):
        self.workers, self.chunks = workers, {}

    def map(self, work, chunks, *shared):
        self.chunks[work.__module__] = max(len(chunks), self.chunks.get(work.__module__, 0))
        return self.workers.map(work, chunks, *shared)


@pytest.fixture(scope="module")
def cluster():
    """A head that takes no tasks, and two workers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray on loopback
        import ray
        from ray.cluster_utils import Cluster

        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before its settings were made"
        # Even when turned off, the dashboard starts a process that asks cloud metadata services where it runs.
        patch.setattr("ray._private.services.start_api_server", lambda *_, **__: ("", None))
        nodes = Cluster(enable_token_auth=False)
        try:
            nodes.add_node(num_cpus=0, node_ip_address="127.0.0.1", include_dashboard=False, no_monitor=True)
            for _ in range(2):
                nodes.add_node(num_cpus=1, node_ip_address="127.0.0.1")
            yield nodes
        finally:
            ray.shutdown()
            nodes.shutdown()


@pytest.fixture
def on_ray(cluster, tmp_path):
    return choose_workers(replace(offline(tmp_path), ray_address=cluster.address), posts=0)


def stored(part):
    file = io.BytesIO()
    codec.dump(part, file)
    return file.getvalue()


def test_both_nodes_work_and_results_keep_their_order(cluster, on_ray):
    import ray

    def where(number, offset):
        time.sleep(0.05 * (number % 3))
        return number + offset, ray.get_runtime_context().get_node_id()

    def both_took_part():
        numbers, nodes = zip(*on_ray.map(where, range(12), 100), strict=True)
        assert numbers == tuple(range(100, 112))
        return len(set(nodes)) == 2

    eventually(both_took_part)
    roots = [psutil.Process(process.pid) for node in cluster.list_all_nodes() for _, process in node.live_processes()]
    bound = [host for root in roots for process in (root, *root.children()) for host, _ in listening(process)]
    assert bound
    assert all(host.is_loopback for host in bound)


def test_every_kind_of_workers_gives_the_same_parts(on_ray, tmp_path, monkeypatch):
    data = read_folder(generate(tmp_path / "data", users=200, posts=40, likes=600, timeline=2400, brands=3))

    def parts_from(workers):
        monkeypatch.setattr("graphsvc.pipeline.derive.choose_workers", lambda *_: workers)
        return {name: stored(part) for name, part in derive(data, offline(tmp_path)).parts.items()}

    for name, size in SMALL_CHUNKS.items():
        monkeypatch.setattr(name, size)
    expected = parts_from(IN_PROCESS)
    assert {"posts/text", "users/pers", "users/similar"} <= set(expected)
    for workers in (Watched(LocalPool()), Watched(on_ray)):
        found = parts_from(workers)
        assert [name for name in expected | found if found.get(name) != expected.get(name)] == []
        shared_out = " ".join(module for module, chunks in workers.chunks.items() if chunks > 1)
        assert all(step in shared_out for step in ("text", "topics", "personality", "similarity"))


@pytest.mark.parametrize(("device", "shared_out"), [("cpu", {"graphsvc_loaders.images.siglip": 1}), ("cuda", {})])
def test_images_go_to_the_workers_unless_they_would_share_a_gpu(device, shared_out, on_ray, tmp_path, monkeypatch):
    monkeypatch.setattr("graphsvc_loaders.images.siglip.DEVICE", device)
    (tmp_path / "broken.png").write_text("Not a picture, so no model is needed.")
    data = assemble([], [PostRow("p1", image=str(tmp_path / "broken.png"))], {})
    draft = Draft(data, offline(tmp_path), Watched(on_ray))
    add_image_features(draft)
    assert draft.workers.chunks == shared_out
    assert "Skipped 1 image" in draft.notes[0]


def test_the_pool_is_for_large_data_and_ray_names_its_extra(tmp_path, monkeypatch):
    assert choose_workers(offline(tmp_path), POSTS_WORTH_A_POOL - 1) is IN_PROCESS
    assert isinstance(choose_workers(offline(tmp_path), POSTS_WORTH_A_POOL), LocalPool)
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(MissingExtra, match="cluster"):
        choose_workers(replace(offline(tmp_path), ray_address="local"), 0)
