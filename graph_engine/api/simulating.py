"""Scenarios from a run, conversations from scenarios, and the simulator's gate."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Unpack

from graph_engine.api.graphs import decider_for
from graph_engine.api.outputs import written
from graph_engine.api.sync import wait_for
from graph_engine.errors import Location, refuse
from graph_engine.logic.decider import Decider
from graph_engine.options.keywords import CurateKeywords, SimulateKeywords, keys
from graph_engine.options.project import resolve, validate, warn_ignored
from graph_engine.options.settings import Settings
from graph_engine.results.judged import read_judged
from graph_engine.results.stored import load_result
from graph_engine.running.lifecycle import Progress
from graph_engine.running.model_pool import ModelPool, budget_of
from graph_engine.running.run import assignments_for, judge_conversations, open_intake
from graph_engine.simulate import gate
from graph_engine.simulate.options import CurationOptions, GateOptions, SimulationOptions
from graph_engine.simulate.outcome import Simulation, require_writable
from graph_engine.simulate.profile import read_profile
from graph_engine.simulate.python_agent import Function
from graph_engine.simulate.scenarios import Scenario, ScenarioSet, read_scenarios, write_scenarios
from graph_engine.simulate.selection import Curation, chosen_ids, curate_all
from graph_engine.simulate.simulation import run_simulation
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run

Files = str | Path | Iterable[str | Path]


def simulate_agent(
    scenarios: Files,
    agent: str | Function,
    *,
    out: str | Path | None = None,
    apart: str | Path | None = None,
    progress: Progress | None = None,
    **options: Unpack[SimulateKeywords],
) -> Simulation:
    """Play scenarios against an agent: a function, `file.py:function`, `module:function` or a URL.

    `options` are the flags of `graph-engine simulate`, with `_` for `-`. `out` saves the usable
    conversations, and `apart` those that were set apart.
    """
    _check_outputs([Path(path) for path in (out, apart) if path])
    settings = resolve(SimulationOptions, options)
    decider = decider_for(settings.simulator_graph)
    with Store(settings.store) as store:
        simulation = wait_for(run_simulation(store, _paths(scenarios), agent, decider, settings, progress))
    if apart:
        simulation.write_apart(apart)
    return written(simulation, out)


def _check_outputs(paths: Sequence[Path]) -> None:
    for path in paths:
        require_writable(path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise refuse("--out and --apart name the same file", "give each its own")


def curate(
    run: str,
    out: str | Path,
    *,
    states: str | Sequence[str] = (),
    version: int = 1,
    **options: Unpack[CurateKeywords],
) -> Curation:
    """Write a scenario for each of a run's conversations in `states`, which are end states or nodes."""
    path, settings = Path(out), resolve(CurationOptions, options)
    warn_ignored(options, options.keys() - keys(CurateKeywords), "on the making of scenarios")
    states = [states] if isinstance(states, str) else states
    if path.exists():
        fix = "name a new file, so that no correction is lost"
        raise refuse("this file exists already", fix, Location(str(path)))
    with Store(settings.store, create=False) as store:
        run = find_run(store, run).id
        curation = wait_for(_curate(store, run, states, settings))
    if curation.scenarios:
        about = f"From {run} ({', '.join(states) or 'every end state'}), by {curation.method}."
        fields = {
            "name": path.stem,
            "version": version,
            "description": about,
            "scenarios": curation.scenarios,
        }
        write_scenarios(path, validate(ScenarioSet, fields))
    return curation


def gate_simulator(
    scenarios: Files, agent: str | Function, *, progress: Progress | None = None, **options: Any
) -> gate.SimulatorGate:
    """Pass or fail the simulator, by repeats against an unchanged agent."""
    return wait_for(_gate(_paths(scenarios), agent, resolve(GateOptions, options), progress))


async def _curate(store: Store, run: str, states: Sequence[str], settings: CurationOptions) -> Curation:
    ids = chosen_ids(load_result(store, run), states)
    conversations = [judged.conversation for judged in read_judged(store, run, ids)]
    async with ModelPool(settings) as pool:
        model = pool.model()
        pool.require_keys()
        return await curate_all(store, run, conversations, model)


async def _gate(
    paths: Sequence[Path], agent: str | Function, options: GateOptions, progress: Progress | None
) -> gate.SimulatorGate:
    auditor, decider = decider_for(options.simulator_graph), decider_for(options.graph)
    limits = gate.thresholds(auditor.graph, options.at_least)
    shared = Settings.model_fields.keys() & GateOptions.model_fields.keys()
    settings = Settings.model_construct(**{name: getattr(options, name) for name in shared})
    with Store(options.store) as store:
        _, scenarios = read_scenarios(paths, read_profile(options.profile))
        await _require_judgeable(store, decider, scenarios, settings)
        budget = budget_of(options)
        simulation = await run_simulation(store, paths, agent, auditor, options, progress, budget)
        fidelity = list(gate.fidelity(simulation, auditor, limits))
        if not simulation.conversations:
            return gate.SimulatorGate(simulation, fidelity, [], None, gate.failed_judges(simulation, None))
        [run] = await judge_conversations(
            store, [decider], simulation.conversations, settings, progress, budget=budget
        )
        result = load_result(store, run, decider=decider)
        gate.set_aside(store, run)
    stability = list(gate.stability(result, options.repeats, options.max_spread))
    return gate.SimulatorGate(simulation, fidelity, stability, run, gate.failed_judges(simulation, result))


async def _require_judgeable(
    store: Store, decider: Decider, scenarios: Sequence[Scenario], settings: Settings
) -> None:
    """The models, keys and facts of the agent's graph are checked before the agent acts."""
    async with ModelPool(settings) as pool:
        assignments_for(decider.graph, pool, settings)
        pool.require_keys()
    with open_intake(store, [use.judge for use in decider.graph.judges.values()], settings) as intake:
        intake.take(map(gate.placeholder_conversation, scenarios))


def _paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
