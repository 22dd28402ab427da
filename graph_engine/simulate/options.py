"""The options of a simulation. Those that name an agent are never read from the project file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveFloat, PositiveInt

from graph_engine.conversations.native import read_tools
from graph_engine.definitions.yaml.elements import read_text
from graph_engine.errors import Location, refuse
from graph_engine.models.budget import Budget
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.settings import EndpointSettings
from graph_engine.options.project import validate
from graph_engine.options.settings import (
    ContextOptions,
    JudgingOptions,
    Limits,
    ModelOptions,
    StoreOptions,
)
from graph_engine.simulate.agents import Agent
from graph_engine.simulate.http_agents import ChatAgent, HttpAgent
from graph_engine.simulate.python_agent import Code, Function, PythonAgent


class CurationOptions(StoreOptions, JudgingOptions):
    pass


class SimulationOptions(StoreOptions, JudgingOptions):
    user: str | None = None
    profile: Path | None = None
    repeats: PositiveInt = 1
    resume: bool = False
    simulator_graph: str = "simulator_fidelity@1"
    agent_model: str | None = None
    agent_prompt: Path | None = None
    agent_tools: Path | None = None
    agent_runner: str | Function | None = None
    agent_parameters: dict[str, Any] = Field(default_factory=dict)
    # Not OPENAI_API_KEY, which would hand the judges' key to whatever serves the agent.
    agent_key_env: str = "AGENT_API_KEY"
    agent_timeout: PositiveFloat = 120
    agent_rpm: PositiveFloat | None = None


class GateOptions(SimulationOptions, ContextOptions):
    repeats: int = Field(default=3, ge=2)
    graph: str = "support_outcomes@1"
    max_spread: float = Field(default=0.05, ge=0, le=1)
    at_least: Limits = Field(default_factory=dict)


def open_agent(agent: str | Function, options: SimulationOptions, budget: Budget) -> Agent:
    url = agent if isinstance(agent, str) and "://" in agent else None
    for name in ("agent_model", "agent_prompt", "agent_tools", "agent_runner", "agent_parameters"):
        if getattr(options, name) and not (url and options.agent_model):
            message = f"`{name}` is for an agent behind an OpenAI-compatible API"
            raise refuse(message, "give --agent its base URL, with --agent-model NAME")
    if not url:
        return PythonAgent(agent, options.agent_timeout)
    endpoint = Endpoint(_endpoint_settings(url, options), budget)
    endpoint.check()
    if not options.agent_model:
        return HttpAgent(endpoint)
    if options.agent_tools and not options.agent_runner:
        raise refuse("nothing runs the agent's tools", "add --agent-runner file.py:function")
    prompt = read_text(options.agent_prompt) if options.agent_prompt else ""
    runner = Code(options.agent_runner) if options.agent_runner else None
    return ChatAgent(endpoint, prompt, _tools(options.agent_tools), runner)


def _endpoint_settings(url: str, options: SimulationOptions) -> EndpointSettings:
    return EndpointSettings(
        model=options.agent_model or "agent",
        base_url=url,
        api_key_env=options.agent_key_env,
        parameters=validate(ModelOptions, {"parameters": options.agent_parameters}).parameters,
        concurrency=options.concurrency,
        timeout=options.agent_timeout,
        requests_per_minute=options.agent_rpm,
        plain=not options.agent_model,
    )


def _tools(path: Path | None) -> tuple[Mapping[str, Any], ...]:
    try:
        return read_tools(json.loads(read_text(path))) if path else ()
    except json.JSONDecodeError as error:
        where = Location(str(path), error.lineno, error.colno)
        raise refuse(f"this is not JSON: {error.msg}", "write a list of OpenAI tools", where) from None
