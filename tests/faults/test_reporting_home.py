"""The dependencies that would report or ship something by default. No test here lets one do so."""

import os
import sys
from importlib.machinery import ModuleSpec
from unittest.mock import Mock

import huggingface_hub
import pytest
import ray
from huggingface_hub.utils import _headers
from ray._private import ray_constants, worker
from ray._private.runtime_env import uv_runtime_env_hook

from graph_engine.api.storage import open_store
from graph_engine.errors import InputError
from graph_engine.models.encoder import TOKENIZER, WEIGHTS, Encoder
from graph_engine.running.ray.connection import cluster
from graph_engine.web.app import make_app


class FakeOnnxruntime:
    """Is imported in place of the real one, and notes the switch at that moment."""

    def find_spec(self, name, *_):
        return ModuleSpec(name, self) if name == "onnxruntime" else None

    def create_module(self, _):
        self.module = Mock(InferenceSession=Mock(side_effect=RuntimeError("not the real one")))
        return self.module

    def exec_module(self, _):
        self.switch = os.environ.get("ORT_DISABLE_TELEMETRY")


@pytest.mark.parametrize("inherited", ["", "0"])
def test_onnxruntime_is_told_not_to_report_before_it_loads_in_any_process(tmp_path, monkeypatch, inherited):
    for name in (WEIGHTS, TOKENIZER):
        (tmp_path / name.rpartition("/")[2]).touch()
    fake = FakeOnnxruntime()
    monkeypatch.setattr(sys, "meta_path", [fake, *sys.meta_path])
    monkeypatch.setitem(sys.modules, "onnxruntime", None)  # So that the fake is removed afterwards.
    del sys.modules["onnxruntime"]
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", inherited)
    with pytest.raises(InputError, match="not the real one"):
        Encoder(tmp_path).embed("hello")
    assert fake.switch == "1"
    assert fake.module.method_calls[0][0] == "disable_telemetry_events"


def test_the_models_download_says_nothing_of_the_tools_around_it(monkeypatch):
    def download(*_, **__):
        raise OSError(huggingface_hub.utils.build_hf_headers(token=False)["user-agent"])

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(_headers, "detect_agent", lambda: "some-editor")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(InputError, match="hf_hub/") as refused:
        Encoder().embed("hello")
    assert "some-editor" not in str(refused.value)


@pytest.mark.parametrize("address", [None, "auto"])
def test_ray_under_uv_run_ships_no_folder_and_reports_no_usage(monkeypatch, address):
    def settings():
        return worker._maybe_modify_runtime_env({}, True), os.environ["RAY_USAGE_STATS_ENABLED"]

    seen = []
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    monkeypatch.setattr(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", True)
    monkeypatch.setattr(uv_runtime_env_hook, "_get_uv_run_cmdline", lambda: ["uv", "run", "graph-engine"])
    monkeypatch.setattr(uv_runtime_env_hook, "hook", lambda _: {"working_dir": "."})
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", lambda *_, **__: seen.append(settings()))
    monkeypatch.setattr(ray, "shutdown", lambda: None)
    with cluster(address, 1):
        assert seen == [({}, "0")]
    assert settings() == ({"working_dir": "."}, "1")


def test_the_review_app_exports_nothing_and_has_no_page_of_outside_scripts(project, monkeypatch):
    monkeypatch.setenv("FASTAPI_OTEL_AUTO_CONFIGURE", "true")
    with open_store(None, create=True):
        app = make_app()
    with app.state.store:
        assert not any(app._telemetry[name] for name in ("auto_configure", "tracing", "metrics", "logs"))
        assert not {"/docs", "/redoc"} & {getattr(route, "path", None) for route in app.routes}
