"""The time and size of a large run's report: python -m tests.benchmarks.report [CONVERSATIONS]"""

import random
import sys
import tempfile
import time
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl

import graph_engine
from graph_engine.api.graphs import decider_for
from graph_engine.api.reporting import write_report
from graph_engine.conversations.transcript import Conversation, Role, Turn
from graph_engine.definitions.stored import dump_graph
from graph_engine.judging.calls import Calls
from graph_engine.models.usage import Usage
from graph_engine.results.judged import transcript_row
from graph_engine.store import schema
from graph_engine.store.database import Store
from graph_engine.store.runs import Subject, finish_run, start_run
from tests.support.measuring import write
from tests.support.shops import CONFLICT, FAQ, POLICY

BUSINESSES = 3000
THINGS = ["tents", "kayaks", "gift cards", "stoves", "boots", "maps", "ropes", "lamps"]
USUALLY_NO = {"data_gap_exempt": 0.95, "good_handoff": 0.9, "alternative_guidance": 0.9}
OFTEN_NO = {"no_missing_data": 0.12, "task_closed": 0.3}


def judge_result(judge, ask, rng):
    verdict = "no" if rng.random() < (USUALLY_NO | OFTEN_NO).get(judge, 0.03) else "yes"
    reason = CONFLICT if judge == "no_data_conflict" else "The reply in turn 2 shows it."
    answer = {"key": "", "model": "generated"} | ({"ask": [ask, 1]} if judge == "no_missing_data" else {})
    return {"verdict": verdict, "reason": reason, "turns": [2], "answers": [answer]}


def rows(run, number, graph, bundles, rng):
    ask = f"Do you {rng.choice(['sell', 'rent', 'repair'])} {rng.choice(THINGS)}?"
    turns = (Turn(Role.CUSTOMER, ask), Turn(Role.AGENT, "Let me look into that for you. " * 6)) * 3
    conversation, business = Conversation(f"c{number:06}", turns), f"shop-{rng.randrange(BUSINESSES)}"
    judge_results = {judge: judge_result(judge, ask, rng) for judge in graph.judges}
    return transcript_row(run, conversation), {
        "run": run,
        "id": conversation.id,
        "transcript": conversation.digest,
        "business": business,
        "started_at": (datetime(2026, 3, 2, tzinfo=UTC) + timedelta(seconds=6 * number)).isoformat(),
        "scope": "complete",
        "verdicts": {judge: found["verdict"] for judge, found in judge_results.items()},
        "metadata": {},
        "evidence": bundles[business],
        "findings": judge_results,
    }


def bundles_of(store, folder):
    for n in range(BUSINESSES):
        write(folder / f"shop-{n}/faq/faq.md", FAQ)
        write(folder / f"shop-{n}/info/policy.md", POLICY)
    bundles = {}
    for name, snapshot in store.context.add(folder).snapshots.items():
        ids = [passage.id for passage in store.context.passages(snapshot.id)]
        bundles[name] = {"snapshot": snapshot.id, "passages": ids, "excerpt": False, "kinds": []}
    return bundles


def store_run(folder, size):
    """Verdicts are drawn at random and written straight to the store: judging is not what is measured."""
    graph, rng = decider_for("support_outcomes@1").graph, random.Random(0)
    with Store(folder / "store.db") as store:
        bundles = bundles_of(store, folder / "context")
        setup = {"models": {"generated": {"url": ""}}, "design": {}, "options": {}}
        run = start_run(store, Subject("graph", graph.label, graph.fingerprint, dump_graph(graph)), setup)
        for start in range(0, size, 2000):
            batch = [rows(run, n, graph, bundles, rng) for n in range(start, min(start + 2000, size))]
            with store.writing() as connection:
                connection.execute(schema.transcripts.insert(), [transcript for transcript, _ in batch])
                connection.execute(schema.judged.insert(), [judged for _, judged in batch])
        spent = {"calls": asdict(Calls()), "usage": asdict(Usage())}
        finish_run(store, run, spent | {"left_out": {}, "disagreement": {}, "failures": {}, "warnings": []})


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(size):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store_run(folder, size)
        store, page = folder / "store.db", folder / "report.html"
        reading = timed(lambda: graph_engine.load_run(store=store).summary)
        whole = timed(lambda: write_report("latest", page, lists=folder, store=store))
        one = timed(lambda: write_report("latest", folder / "one.html", business="shop-1", store=store))
        listed = pl.read_csv(folder / "gaps.csv").filter(kind="question")["conversations"].sum()
        counted = graph_engine.load_run(store=store).summary.causes["no_missing_data"]
        print(f"{size:,} conversations of {BUSINESSES:,} businesses; reading their rates: {reading:.1f} s")
        print(f"page and lists: {whole:.1f} s ({whole / reading:.1f}x), {page.stat().st_size / 1e6:.1f} MB")
        print(f"one business's page: {one:.1f} s ({one / reading:.1f}x)")
        print(f"conversations that lack data: {listed:,} listed, {counted:,} counted")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
