"""Measure customer-facing AI agents with versioned graphs of small yes/no judges."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graph_engine.api.asserting import assert_passed as assert_passed
    from graph_engine.api.auditing import fidelity as fidelity
    from graph_engine.api.authoring import check as check
    from graph_engine.api.converting import convert as convert
    from graph_engine.api.diffing import diff as diff
    from graph_engine.api.explaining import explain as explain
    from graph_engine.api.fitting import fit as fit
    from graph_engine.api.graphs import load_graph as load_graph
    from graph_engine.api.improving import improve as improve
    from graph_engine.api.integrating import pull as pull
    from graph_engine.api.integrating import push as push
    from graph_engine.api.labelling import Labelling as Labelling
    from graph_engine.api.measuring import aggregate as aggregate
    from graph_engine.api.measuring import load_run as load_run
    from graph_engine.api.measuring import run as run
    from graph_engine.api.measuring import run_async as run_async
    from graph_engine.api.planning import plan as plan
    from graph_engine.api.reporting import write_report as write_report
    from graph_engine.api.reviewing import Review as Review
    from graph_engine.api.scoring import calibrate as calibrate
    from graph_engine.api.scoring import score as score
    from graph_engine.api.simulating import curate as curate
    from graph_engine.api.simulating import simulate_agent as simulate_agent
    from graph_engine.audits.fidelity.audit import Fidelity as Fidelity
    from graph_engine.audits.fitting.fit import JudgeFit as JudgeFit
    from graph_engine.cli.main import main as main
    from graph_engine.conversations.transcript import Conversation as Conversation
    from graph_engine.conversations.transcript import Role as Role
    from graph_engine.conversations.transcript import Turn as Turn
    from graph_engine.definitions.graph import Graph as Graph
    from graph_engine.diffing.diff import Diff as Diff
    from graph_engine.errors import BatchPending as BatchPending
    from graph_engine.errors import InputError as InputError
    from graph_engine.errors import RunStopped as RunStopped
    from graph_engine.improving.improvement import Improvement as Improvement
    from graph_engine.insights.explain import ConversationExplanation as ConversationExplanation
    from graph_engine.judging.custom_model import CustomModel as CustomModel
    from graph_engine.judging.custom_model import JudgeQuestion as JudgeQuestion
    from graph_engine.judging.rule_files import load_rules as load_rules
    from graph_engine.judging.rules import register_rule as register_rule
    from graph_engine.logic.check_result import CheckResult as CheckResult
    from graph_engine.planning.plan import Plan as Plan
    from graph_engine.results.result import Result as Result
    from graph_engine.results.summary import Rate as Rate
    from graph_engine.review.adjudications import Adjudication as Adjudication
    from graph_engine.review.adjudications import AdjudicationKind as AdjudicationKind
    from graph_engine.scoring.calibration import Calibration as Calibration
    from graph_engine.scoring.scores import Scores as Scores
    from graph_engine.simulate.outcome import Simulation as Simulation
    from graph_engine.simulate.selection import Curation as Curation
    from graph_engine.verdict import Verdict as Verdict

# Each name is imported when it is first used, so that the command starts without the heavy libraries.
_HOMES = {
    "Adjudication": "review.adjudications",
    "AdjudicationKind": "review.adjudications",
    "BatchPending": "errors",
    "Calibration": "scoring.calibration",
    "CheckResult": "logic.check_result",
    "Conversation": "conversations.transcript",
    "ConversationExplanation": "insights.explain",
    "Curation": "simulate.selection",
    "CustomModel": "judging.custom_model",
    "Diff": "diffing.diff",
    "Fidelity": "audits.fidelity.audit",
    "Graph": "definitions.graph",
    "Improvement": "improving.improvement",
    "InputError": "errors",
    "JudgeFit": "audits.fitting.fit",
    "JudgeQuestion": "judging.custom_model",
    "Labelling": "api.labelling",
    "Plan": "planning.plan",
    "Rate": "results.summary",
    "Result": "results.result",
    "Review": "api.reviewing",
    "Role": "conversations.transcript",
    "RunStopped": "errors",
    "Scores": "scoring.scores",
    "Simulation": "simulate.outcome",
    "Turn": "conversations.transcript",
    "Verdict": "verdict",
    "aggregate": "api.measuring",
    "assert_passed": "api.asserting",
    "calibrate": "api.scoring",
    "check": "api.authoring",
    "convert": "api.converting",
    "curate": "api.simulating",
    "diff": "api.diffing",
    "explain": "api.explaining",
    "fidelity": "api.auditing",
    "fit": "api.fitting",
    "improve": "api.improving",
    "load_graph": "api.graphs",
    "load_run": "api.measuring",
    "main": "cli.main",
    "plan": "api.planning",
    "load_rules": "judging.rule_files",
    "pull": "api.integrating",
    "push": "api.integrating",
    "register_rule": "judging.rules",
    "run": "api.measuring",
    "run_async": "api.measuring",
    "score": "api.scoring",
    "simulate_agent": "api.simulating",
    "write_report": "api.reporting",
}

__all__ = list(_HOMES)


if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
