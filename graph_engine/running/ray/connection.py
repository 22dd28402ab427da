"""Starting or joining a Ray cluster, without the calls that Ray would make to the world outside."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import ray

from graph_engine.errors import refuse

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, 0 keeps Ray on loopback on every system. Else it finds its address by way of 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@contextmanager
def cluster(address: str | None, workers: int) -> Iterator[None]:
    """The cluster that this process has joined already, or that at `address`, or a new one on loopback."""
    if ray.is_initialized():
        yield
        return
    # Ray tells of a lost worker on standard output, in the middle of `--json`.
    with patch("ray._private.worker._worker_logs_enabled", False):
        try:
            _connect(address, workers)
            yield
        finally:
            ray.shutdown()


def _connect(address: str | None, workers: int) -> None:
    # Looking for TPUs would ask a cloud's metadata service about them.
    own: dict[str, Any] = {"num_cpus": workers, "num_gpus": 0, "resources": {"TPU": 0}}
    try:
        with _kept_quiet():
            ray.init(
                address or "local",
                include_dashboard=False,
                log_to_driver=False,
                logging_level=logging.ERROR,
                **({} if address else own),
            )
    except (OSError, ValueError, RuntimeError, ImportError, ray.exceptions.RayError) as error:
        if address:
            fix = "check --ray-address, and give the command on one of the cluster's machines"
            raise refuse(f"cannot join the Ray cluster: {error}", fix) from error
        raise refuse(f"cannot start Ray: {error}", "use --executor local") from error


@contextmanager
def _kept_quiet() -> Iterator[None]:
    """Ray has no options for these. If a release renames one, `patch` fails, and Ray is not started."""
    with (
        patch.dict(os.environ, _ENVIRONMENT),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Under `uv run`, Ray would copy the working folder, with its transcripts and keys, to the cluster.
        patch("ray._private.ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
        # With the dashboard and usage reporting off, this server still probes clouds' metadata services.
        patch("ray._private.node.Node.start_api_server", lambda *_, **__: None),
        # Ray records the command line, where a URL can hold a password.
        patch("ray._private.utils.get_entrypoint_name", lambda: "graph-engine"),
    ):
        yield
