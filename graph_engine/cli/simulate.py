"""`graph-engine simulate`"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command
from graph_engine.cli.progress import showing_progress


class _PlayingByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["play", *args])


app = typer.Typer(
    cls=_PlayingByDefault,
    no_args_is_help=True,
    help="Test an agent with a simulated user. `simulate FILE...` is short for `simulate play FILE...`.",
)

_Scenarios = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenario files.")]
_Agent = Annotated[
    str, typer.Option("--agent", metavar="AGENT", help="`file.py:function`, `module:function` or a URL.")
]
_USER = flags.group(
    "Simulated user",
    user=(str, "USER", "`model` (the default with --model), `rules`, `replay`, or a project file's model."),
    profile=(Path, "FILE", "Synthetic values for redacted ones."),
    repeats=(int, "N", "Play each scenario this many times. Default: 1, and 3 for the gate."),
    resume=(bool, None, "Go on with an incomplete simulation. Only if the agent has not changed since."),
    simulator_graph=(str, "GRAPH", "The graph that judges the user. Default: simulator_fidelity@1."),
)
_AGENT = flags.group(
    "Agent",
    agent_model=(str, "NAME", "The URL is an OpenAI-compatible API, and this is the agent's model."),
    agent_prompt=(Path, "FILE", "That model's system prompt."),
    agent_tools=(Path, "FILE", "Its tools: a JSON list in OpenAI's form."),
    agent_runner=(str, "FUNCTION", "The Python function that gives its tool calls their results."),
    agent_param=(list[str], "KEY=VALUE", "A parameter to add to every request to it."),
    agent_key_env=(str, "VARIABLE", "The variable that holds the agent's key. Default: AGENT_API_KEY."),
    agent_timeout=(float, "SECONDS", "The deadline of one reply. Default: 120."),
    agent_rpm=(float, "N", "The most requests a minute to an agent's URL."),
)
_GATE = flags.group(
    "Gate",
    graph=(str, "GRAPH", "The agent's graph, whose rates must be stable. Default: support_outcomes@1."),
    max_spread=(float, "X", "The most that a rate may differ between repeats. Default: 0.05."),
    at_least=(list[str], "RATE=X", "Another threshold for a rate of the simulator's."),
)


@app.command()
@command(flags.STORE, flags.RULES, _USER, _AGENT, flags.MODEL)
def play(
    scenarios: _Scenarios,
    agent: _Agent,
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="Where to save the conversations.")],
    apart: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Also save those that were set apart.")
    ] = None,
    *,
    options: dict[str, Any],
) -> Output:
    """Play scenarios against an agent, and save conversations for `run` and `diff`."""
    from graph_engine.api.simulating import simulate_agent
    from graph_engine.report.simulations import show_simulation

    with showing_progress("Simulating") as progress, _resume_explained():
        simulation = simulate_agent(
            scenarios, agent, out=out, apart=apart, progress=progress, **_keywords(options)
        )
    status = Status.FAILED_CALLS if simulation.incomplete else Status.FINE
    status = status or (Status.FINE if simulation.conversations else Status.FAILED)
    return Output(simulation.to_dict(), show_simulation(simulation, out), status, simulation.warnings)


@app.command()
@command(flags.STORE, flags.MODEL)
def curate(
    run: flags.RunArgument,
    out: Annotated[Path, typer.Option(metavar="FILE.yaml", help="A new file for the scenarios.")],
    state: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An end state or a node. Several may be given.")
    ] = None,
    version: Annotated[int, typer.Option(metavar="N", min=0, help="The version to give the file.")] = 1,
    *,
    options: dict[str, Any],
) -> Output:
    """Turn a run's conversations into scenarios that you can correct."""
    from graph_engine.api import simulating
    from graph_engine.report.simulations import show_curation

    states = [name.strip() for names in state or () for name in names.split(",")]
    curation = simulating.curate(run, out, states=states, version=version, **options)
    status = Status.FAILED_CALLS if curation.failed else Status.FINE
    return Output(curation.to_dict(), show_curation(curation, out), status, curation.warnings)


@app.command()
@command(flags.STORE, flags.RULES, _GATE, _USER, _AGENT, flags.FACTS, flags.MODEL)
def gate(scenarios: _Scenarios, agent: _Agent, *, options: dict[str, Any]) -> Output:
    """Pass or fail the simulated user, by repeats against an unchanged agent."""
    from graph_engine.api.simulating import gate_simulator
    from graph_engine.report.simulations import show_gate

    with showing_progress("Simulating") as progress, _resume_explained():
        result = gate_simulator(scenarios, agent, progress=progress, **_keywords(options))
    status = Status.FINE if result.passed else Status.FAILED
    if result.failed_judges or (result.passed and result.simulation.incomplete):
        status = Status.FAILED_CALLS
    return Output(result.to_dict(), show_gate(result), status, result.simulation.warnings)


def _keywords(options: dict[str, Any]) -> dict[str, Any]:
    if "agent_param" in options:
        options["agent_parameters"] = flags.pairs("--agent-param", options.pop("agent_param"))
    if "at_least" in options:
        options["at_least"] = flags.pairs("--at-least", options["at_least"])
    return options


@contextmanager
def _resume_explained() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("a simulation goes on only with --resume", file=sys.stderr)
        raise
