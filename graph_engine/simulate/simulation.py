"""A simulation: read, check, converse, audit the user."""

from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from graph_engine.errors import RunStopped, refuse
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.endpoint_model import EndpointModel
from graph_engine.logic.decider import Decider
from graph_engine.models.endpoint import Endpoint
from graph_engine.models.usage import Budget
from graph_engine.options.settings import EMBEDDED
from graph_engine.running.model_pool import Lineup
from graph_engine.running.run import Progress
from graph_engine.simulate.audit import audit, audit_panel, audit_templates, exhibit
from graph_engine.simulate.dialogue_runner import Stage, plays_of
from graph_engine.simulate.http_agents import HttpAgent
from graph_engine.simulate.model_user import LEAKABLE
from graph_engine.simulate.options import SimulationOptions, open_agent
from graph_engine.simulate.outcome import Played, Simulation
from graph_engine.simulate.profile import read_profile
from graph_engine.simulate.python_agent import Function
from graph_engine.simulate.scenarios import read_scenarios
from graph_engine.simulate.users import VERSION, ReplayUser, RuleUser, User
from graph_engine.store.database import Store
from graph_engine.store.runs import RunRecord, Subject, finish_run, list_runs, start_run

KIND = "simulation"

_CODED: dict[str, User] = {"rules": RuleUser(), "replay": ReplayUser()}


async def run_simulation(
    store: Store,
    paths: Sequence[Path],
    agent_source: str | Function,
    decider: Decider,
    options: SimulationOptions,
    progress: Progress,
) -> Simulation:
    """Every file, model and key is checked before the first message."""
    profile = read_profile(options.profile)
    label, scenarios = read_scenarios(paths, profile)
    plays = plays_of(scenarios, options.repeats)
    async with AsyncExitStack() as stack:
        lineup = await stack.enter_async_context(Lineup(options, audit_templates()))
        user, simulator = _user(options, lineup)
        simulator["profile"] = options.profile and f"{profile.name}@{profile.version}"
        panel = audit_panel(decider, lineup)
        lineup.require_keys()
        agent = open_agent(agent_source, options, _budget(user, lineup))
        stack.push_async_callback(agent.close)
        parts = [[one.model_dump() for one in scenarios], simulator, agent.describe(), options.repeats]
        subject = Subject(KIND, label, fingerprint(KIND, parts), {})
        run, attempt, notes = _start(store, subject, simulator, options.resume)
        stage = Stage(store, run, attempt, user, agent)
        try:
            await stage.perform(plays, options.concurrency, progress)
            finished = [(stage.dialogues[play.id], play.scenario) for play in plays]
            exhibits = (
                exhibit(one, part, simulator["user"]) for one, part in finished if not one.interrupted
            )
            audits = await audit(store, run, decider, panel, exhibits)
        except RunStopped as stop:
            done = f"stopped after {len(stage.dialogues):,} of {len(plays):,} conversations"
            raise RunStopped(f"{stop}\n{done}; give the same command with --resume to go on") from None
    played = [Played(play, stage.dialogues[play.id], audits.get(play.id)) for play in plays]
    usage = {"simulator": lineup.usage} | (
        {"agent": agent.endpoint.usage} if isinstance(agent, HttpAgent) else {}
    )
    simulation = Simulation(
        run, label, simulator, agent.describe(), options.repeats, played, stage.resumed, usage, notes
    )
    finish_run(store, run, simulation.counts | {"incomplete": simulation.incomplete})
    return simulation


def _user(options: SimulationOptions, lineup: Lineup) -> tuple[User | Endpoint, dict[str, Any]]:
    """The user, and the description that names this version of the simulator."""
    name = options.user or ("rules" if options.model == EMBEDDED else "model")
    if name in _CODED:
        return _CODED[name], {"user": name, "fingerprint": fingerprint("simulator", [VERSION, name])}
    if name != "model" and name not in options.models:
        raise refuse(f"there is no user `{name}`", "use model, rules, replay, or a model of the project file")
    model = lineup.model(None if name == "model" else name)
    if not isinstance(model, EndpointModel):
        raise refuse("the embedded model cannot write messages", "add --model NAME, or use --user rules")
    settings = model.endpoint.settings
    identity = fingerprint("simulator", [VERSION, LEAKABLE, settings.identity])
    return model.endpoint, {"user": "model", "model": settings.model, "fingerprint": identity}


def _budget(user: User | Endpoint, lineup: Lineup) -> Budget:
    """The agent's calls count against the same limit as the models'."""
    if isinstance(user, Endpoint):
        return user.budget
    if isinstance(model := lineup.model(), EndpointModel):
        return model.endpoint.budget
    return Budget(lineup.options.max_calls, lineup.options.max_tokens)


def _start(
    store: Store, subject: Subject, simulator: Mapping[str, Any], resume: bool
) -> tuple[str, str, list[str]]:
    """The run, the attempt that it belongs to, and what the user should know of that.

    An agent can change where nothing here can see it, so only the user can say that its replies still hold.
    """
    earlier = _left_open(store, subject)
    resumes = earlier.setup["resumes"] or earlier.id if earlier and resume else None
    setup = {"models": {simulator.get("model", simulator["user"]): dict(simulator)}, "resumes": resumes}
    run = start_run(store, subject, setup)
    notes = []
    if earlier and not resume:
        notes.append(f"{earlier.id} was left incomplete, and this began anew: --resume would have gone on")
    if resume and not earlier:
        notes.append("nothing of these scenarios, user and agent was left to resume, so this began anew")
    return run, resumes or run, notes


def _left_open(store: Store, subject: Subject) -> RunRecord | None:
    latest = next((run for run in list_runs(store) if run.fingerprint == subject.fingerprint), None)
    return latest if latest and (not latest.outcome or latest.outcome["incomplete"]) else None
