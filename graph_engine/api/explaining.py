"""Why a conversation of a stored run ended where it did."""

from pathlib import Path

from graph_engine.api.storage import open_store
from graph_engine.insights.explain import ConversationExplanation, explain_conversation
from graph_engine.insights.explain_prompts import Sent, requests_behind
from graph_engine.logic.decider import Decider
from graph_engine.results.judged import one_judged
from graph_engine.store.database import Store
from graph_engine.store.runs import find_run, run_graph


def explain(run: str, conversation: str, *, store: str | Path | None = None) -> ConversationExplanation:
    """A conversation's end state, with the rule, verdicts and evidence behind it. `run` may be `latest`."""
    with open_store(store) as opened:
        return _explained(opened, find_run(opened, run, finished=False).id, conversation)


def sent_for(run: str, conversation: str, judge: str, *, store: str | Path | None = None) -> Sent:
    """The requests that gave one judge's verdict."""
    with open_store(store) as opened:
        record = find_run(opened, run, finished=False)
        return requests_behind(_explained(opened, record.id, conversation), judge, record.setup)


def _explained(store: Store, run: str, conversation: str) -> ConversationExplanation:
    judged = one_judged(store, run, conversation)
    return explain_conversation(run, Decider(run_graph(store, run)), judged, judged.evidence(store))
