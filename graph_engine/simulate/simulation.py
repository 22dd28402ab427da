"""A simulation: read, check, converse, audit the user."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

from graph_engine.errors import refuse
from graph_engine.fingerprint import fingerprint
from graph_engine.judging.descriptions import is_embedded
from graph_engine.logic.decider import Decider
from graph_engine.models.budget import Budget
from graph_engine.options.settings import EMBEDDED
from graph_engine.running.lifecycle import Progress, stored_run
from graph_engine.running.model_pool import ModelPool
from graph_engine.simulate.audit import audit, audit_assignments, audit_input, audit_templates
from graph_engine.simulate.dialogue_runner import DialogueRunner, UserFactory, plays_of
from graph_engine.simulate.http_agents import HttpAgent
from graph_engine.simulate.model_user import LEAKABLE, ModelUser
from graph_engine.simulate.options import SimulationOptions, open_agent
from graph_engine.simulate.outcome import Played, Simulation
from graph_engine.simulate.profile import read_profile
from graph_engine.simulate.python_agent import Function
from graph_engine.simulate.scenarios import read_scenarios
from graph_engine.simulate.users import VERSION, ReplayUser, RuleUser, User
from graph_engine.store.database import Store
from graph_engine.store.runs import RunRecord, Subject, list_runs

KIND = "simulation"

_RESUME = "give the same command with --resume to go on"
_CODED: dict[str, User] = {"rules": RuleUser(), "replay": ReplayUser()}


async def run_simulation(
    store: Store,
    paths: Sequence[Path],
    agent_source: str | Function,
    decider: Decider,
    options: SimulationOptions,
    progress: Progress | None,
    budget: Budget | None = None,
) -> Simulation:
    """Every file, model and key is checked before the first message."""
    profile = read_profile(options.profile)
    label, scenarios = read_scenarios(paths, profile)
    plays = plays_of(scenarios, options.repeats)
    async with AsyncExitStack() as stack:
        pool = await stack.enter_async_context(ModelPool(options, audit_templates(), budget))
        user, simulator = _user(options, pool)
        simulator["profile"] = options.profile and f"{profile.name}@{profile.version}"
        assignments = audit_assignments(decider, pool)
        pool.require_keys()
        agent = open_agent(agent_source, options, pool.budget)  # One limit for the agent and the models.
        stack.push_async_callback(agent.close)
        described = agent.describe()
        parts = [[one.model_dump() for one in scenarios], simulator, described, options.repeats]
        subject = Subject(KIND, label, fingerprint(KIND, parts), {})
        resumes, notes = _resumed_attempt(store, subject, options.resume)
        if options.max_cost is not None and not (isinstance(agent, HttpAgent) and agent.endpoint.cost(1, 1)):
            notes = [*notes, "--max-cost leaves out what the agent spends, since it has no known price"]
        setup = {"models": {simulator.get("model", simulator["user"]): simulator}, "resumes": resumes}
        ids = (play.id for play in plays)
        with stored_run(store, subject, setup, ids, len(plays), progress, _RESUME) as run:
            runner = DialogueRunner(store, run, resumes or run.id, user, agent)
            await runner.perform(plays, options.concurrency)
            finished = [(runner.dialogues[play.id], play.scenario) for play in plays]
            audit_inputs = (
                audit_input(one, part, simulator["user"]) for one, part in finished if not one.interrupted
            )
            audits = await audit(store, run.id, decider, assignments, audit_inputs)
            await stack.aclose()  # An interruption while the agent closes must leave the run to be resumed.
            played = [Played(play, runner.dialogues[play.id], audits.get(play.id)) for play in plays]
            usage = {"simulator": pool.usage} | (
                {"agent": agent.endpoint.usage} if isinstance(agent, HttpAgent) else {}
            )
            simulation = Simulation(
                run.id, label, simulator, described, options.repeats, played, runner.resumed, usage, notes
            )
            run.outcome = simulation.counts | {"incomplete": simulation.incomplete}
    return simulation


def _user(options: SimulationOptions, pool: ModelPool) -> tuple[UserFactory, dict[str, Any]]:
    """The user, and the description that names this version of the simulator."""
    name = options.user or ("rules" if options.model == EMBEDDED else "model")
    if name in _CODED:
        coded = {"user": name, "fingerprint": fingerprint("simulator", [VERSION, name])}
        return lambda *_: _CODED[name], coded
    if name != "model" and name not in options.models:
        raise refuse(f"there is no user `{name}`", "use model, rules, replay, or a model of the project file")
    model = pool.model(None if name == "model" else name)
    if not model.chat:
        which = "the embedded model" if is_embedded(model.describe()) else f"the model `{model.name}`"
        raise refuse(f"{which} cannot write messages", "add --model NAME, or use --user rules")
    chat = model.chat.endpoint
    identity = fingerprint("simulator", [VERSION, LEAKABLE, chat.identity])
    described = {"user": "model", "model": chat.describe()["model"], "fingerprint": identity}
    return partial(ModelUser, chat), described


def _resumed_attempt(store: Store, subject: Subject, resume: bool) -> tuple[str | None, list[str]]:
    """The first run of the attempt that this one goes on with, and what the user should know of that.

    An agent can change where nothing here can see it, so only the user can say that its replies still hold.
    """
    earlier = _left_open(store, subject)
    resumes = earlier.setup["resumes"] or earlier.id if earlier and resume else None
    notes = []
    if earlier and not resume:
        notes.append(f"{earlier.id} was left incomplete, and this began anew: --resume would have gone on")
    if resume and not earlier:
        notes.append("nothing of these scenarios, user and agent was left to resume, so this began anew")
    return resumes, notes


def _left_open(store: Store, subject: Subject) -> RunRecord | None:
    latest = next((run for run in list_runs(store) if run.fingerprint == subject.fingerprint), None)
    return latest if latest and (not latest.outcome or latest.outcome["incomplete"]) else None
