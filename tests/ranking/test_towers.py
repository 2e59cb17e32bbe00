import numpy as np
import torch

from graphsvc.pipeline.derive import derive, evidence_of
from graphsvc_gnn.graph_model import GraphModel
from graphsvc_gnn.heterograph import to_heterograph
from graphsvc_gnn.sampling import Sampler
from graphsvc_loaders.folder import read_folder
from graphsvc_loaders.generator import generate
from tests.models.worlds import offline


def test_numpy_gives_torch_s_scores_over_every_kind_of_edge(tmp_path):
    data = read_folder(generate(tmp_path / "data", users=60, posts=40, likes=300, timeline=400, brands=3))
    data.posts.author[:10] = np.flatnonzero(data.users.profiled)[:10]
    evidence = evidence_of(derive(data, offline(tmp_path)))
    graph, people = to_heterograph(evidence), evidence.people
    assert all(graph[kind].num_edges for kind in graph.edge_types)

    torch.manual_seed(0)
    model = GraphModel(graph).eval()
    for weight in model.parameters():  # large enough that every message shows in the scores
        torch.nn.init.normal_(weight, std=0.2)
    users, posts = map(np.arange, evidence.shape)
    edges = Sampler(graph).subgraph(users, posts, people.liked, torch.device("cpu"))
    expected = model(torch.from_numpy(users), torch.from_numpy(posts), edges).detach().numpy()

    served = model.export().scorer(evidence.items).scores(people, np.ones(evidence.shape, bool))
    # Serving keeps the neighbours' profiles in half precision.
    np.testing.assert_allclose(served, expected, atol=2e-3 * expected.std())
