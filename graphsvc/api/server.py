"""Starts and supervises the worker processes."""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import joblib
import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from graphsvc.api.logs import log_as_json
from graphsvc.api.origins import is_loopback
from graphsvc.api.settings import ApiSettings
from graphsvc.domain.errors import BadInput, GraphsvcError
from graphsvc.domain.settings import Settings
from graphsvc.services.runtime import Runtime
from graphsvc.services.status import check_ready

log = logging.getLogger(__name__)
MAX_DEFAULT_WORKERS = 4
START_SECONDS = 600
HUNG_SECONDS = 60
SHORT_KEY = 16
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def serve(settings: Settings, host: str, port: int, workers: int | None, on_ready: Callable[[str], None]) -> None:
    """Blocks until SIGINT or SIGTERM. `on_ready` gets the address once every worker answers."""
    api = ApiSettings.from_env()
    _require_key(settings, host)
    with _listen(host, port) as listener, tempfile.TemporaryDirectory(prefix="graphsvc-") as counters:
        with Runtime(settings, patience=api.limits.seconds) as runtime:
            if check_ready(runtime) is None:
                log.info("Nothing is built yet, so feeds are by popularity: run `graphsvc build`.")
            settings = replace(settings, neo4j=runtime.graph.connection)
        os.environ.update(ONE_THREAD, PROMETHEUS_MULTIPROC_DIR=counters)  # read as each worker starts
        config = uvicorn.Config(
            partial(_worker_app, settings, api),
            factory=True,
            workers=workers or min(joblib.cpu_count(), MAX_DEFAULT_WORKERS),
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than load balancers keep idle connections
            timeout_graceful_shutdown=api.limits.seconds + 1,
            timeout_worker_healthcheck=HUNG_SECONDS,
        )
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        supervisor = _Supervisor(config, listener, partial(on_ready, address))
        supervisor.run()
        if supervisor.failed:
            raise GraphsvcError("A worker could not start; its log is above.")


class _Supervisor(Multiprocess):
    def __init__(self, config: uvicorn.Config, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        super().__init__(config, [listener])
        self._on_ready, self.failed = on_ready, False

    def init_processes(self) -> None:
        super().init_processes()
        if all(process.wait_until_ready(START_SECONDS) for process in self.processes):
            self._on_ready()
        else:
            self.failed = signal.SIGINT not in self.signal_queue
            self.should_exit.set()

    def terminate_all(self) -> None:
        self.sockets[0].close()  # or new connections would wait for workers that take no more
        super().terminate_all()


def _worker_app(settings: Settings, api: ApiSettings) -> ASGIApp:
    from graphsvc.api.app import create_app  # only now is the folder for metrics known

    log_as_json()
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    return create_app(settings, api)


def _stop_with_parent() -> None:
    """Otherwise a killed supervisor would leave workers holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)


def _require_key(settings: Settings, host: str) -> None:
    if settings.api_key is None and not is_loopback(host):
        raise BadInput(
            f"Serving on {host!r} would open everyone's data to the network. Set GRAPHSVC_API_KEY to a long "
            "random secret, or leave out --host."
        )
    if settings.api_key is not None and len(settings.api_key) < SHORT_KEY:
        log.warning("GRAPHSVC_API_KEY is short enough to guess: use %d characters or more.", SHORT_KEY)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise BadInput(f"Cannot listen on {host}:{port} ({cause}): choose another --port or --host.") from None
