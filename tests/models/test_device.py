import torch

from graphsvc_gnn.pairwise import fit_pairwise
from graphsvc_gnn.persic import PersicTowers
from tests.models.worlds import evidence_from, themed


def test_on_a_gpu_kernels_are_deterministic_for_training_alone(tmp_path, monkeypatch):
    # Only the switch sees this device: the tensors stay where they can run.
    monkeypatch.setattr("graphsvc_gnn.device.device", lambda: torch.device("cuda"))
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    during = []

    def towers(graph):
        during.append(torch.are_deterministic_algorithms_enabled())
        return PersicTowers(graph)

    fit_pairwise(evidence_from(themed(12, 20, 2), tmp_path), towers, 0)
    assert during == [True]
    assert not torch.are_deterministic_algorithms_enabled()
