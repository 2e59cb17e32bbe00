"""The baselines of the PersiC paper's section 5.2. They know users by id, so none is served."""

from collections.abc import Callable

from graphsvc.ranking.evidence import Evidence
from graphsvc.ranking.inputs import Ranker
from graphsvc_gnn.baselines.collaborative import train_bivae, train_mf, train_neucf
from graphsvc_gnn.baselines.content import train_pcd

BASELINES: dict[str, Callable[[Evidence, int], Ranker]] = {
    "mf": train_mf,
    "neucf": train_neucf,
    "bivae": train_bivae,
    "pcd": train_pcd,
}
FROM_CORNAC = ("mf", "neucf", "bivae")
