"""How well the embedded model agrees with labels: public ones, the example's, held-out ones, the judges' own.

python -m tests.benchmarks.fidelity
"""

import csv
import os
import random
import tempfile
from dataclasses import replace
from itertools import pairwise, product
from math import hypot
from pathlib import Path

import graph_engine
from graph_engine.conversations.readers.read import read_conversations
from graph_engine.definitions.loading.load import load_judge
from graph_engine.judging.eligibility import observed, ruled_out
from graph_engine.judging.embedded.model import Embedded
from graph_engine.judging.examples import ask_of, input_of
from graph_engine.judging.judge_input import Question
from graph_engine.models.encoder import Encoder
from graph_engine.resources import EXAMPLE
from graph_engine.stats.proportions import wilson
from graph_engine.store.answers import stored_answers
from graph_engine.store.database import Store
from graph_engine.verdict import VERDICT_WORDS, Verdict

DATA = Path(os.environ.get("GRAPH_ENGINE_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))
HELD_OUT = Path(__file__).with_name("held_out")
GRAPH = "support_outcomes@1"
JUDGE_OF = {
    "grounding": "no_factual_hallucination",
    "answerability": "no_missing_data",
    "endings": "conversation_finished",
}
FOLDS, SHUFFLES = 5, 20


def labels(folder, column):
    with (folder / "labels.csv").open(encoding="utf-8") as lines:
        return {row["id"]: row[column] for row in csv.DictReader(lines)}


def run(graph, folder, store):
    context = {"context": folder / "context"} if (folder / "context").is_dir() else {}
    return graph_engine.run(
        graph, folder / "conversations.jsonl", model="embedded", store=str(store), **context
    )


def rates(flagged, positive):
    """The true-positive and false-positive rates, each with the number of conversations behind it."""
    sides = ([flagged[key] for key in flagged if positive[key] == side] for side in (True, False))
    return [(sum(side) / len(side), len(side)) for side in sides]


def described(flagged, positive):
    """NDR with Newcombe's 95% interval for a difference of two proportions."""
    (tpr, positives), (fpr, negatives) = rates(flagged, positive)
    (tpr_low, tpr_high), (fpr_low, fpr_high) = wilson(tpr, positives), wilson(fpr, negatives)
    ndr = tpr - fpr
    low, high = ndr - hypot(tpr - tpr_low, fpr_high - fpr), ndr + hypot(tpr_high - tpr, fpr - fpr_low)
    return (
        f"NDR {ndr:.2f} [{low:.2f}, {high:.2f}]  TPR {tpr:.2f} of {positives}  FPR {fpr:.2f} of {negatives}"
    )


def best_threshold(scores, positive):
    def ndr(threshold):
        (tpr, _), (fpr, _) = rates({key: score < threshold for key, score in scores.items()}, positive)
        return tpr - fpr

    values = sorted(set(scores.values()))
    return max(((low + high) / 2 for low, high in pairwise(values)), key=ndr)


def cross_validated(scores, positive):
    """For each conversation, how often a threshold fitted without it flags it."""
    flagged = dict.fromkeys(scores, 0.0)
    for seed in range(SHUFFLES):
        order = random.Random(seed).sample(sorted(scores), len(scores))
        for fold in range(FOLDS):
            held_out = set(order[fold::FOLDS])
            threshold = best_threshold({key: scores[key] for key in order if key not in held_out}, positive)
            for key in held_out:
                flagged[key] += (scores[key] < threshold) / SHUFFLES
    return flagged


def stored_scores(folder, path):
    """Each conversation's lowest score in a store that holds one judge. With none, nothing is flagged."""
    digests = {c.id: c.digest for c in read_conversations([folder / "conversations.jsonl"])}
    with Store(str(path)) as store:
        answers = stored_answers(store, set(digests.values()))
    scores = {key: [body.get("score") for body in answers.get(d, {}).values()] for key, d in digests.items()}
    return {key: min((s for s in found if s is not None), default=1) for key, found in scores.items()}


def halves(positive):
    """The first and second half of each label's rows, since the file is sorted by label."""
    sides = [[key for key in positive if positive[key] == side] for side in (True, False)]
    first = {key for side in sides for key in side[: len(side) // 2]}
    return first, positive.keys() - first


def measure_judge(name, judge, scratch):
    folder, graph, store = DATA / name, scratch / f"{name}.yaml", scratch / f"{name}.db"
    graph.write_text(f"name: {name}\nversion: 1\njudges:\n  {judge}: {{use: {judge}@1}}\n")
    flagged = {key: word == "no" for key, word in run(graph, folder, store).frame.select("id", judge).rows()}
    positive = {key: word == "no" for key, word in labels(folder, judge).items()}
    print(f"{name:14} as shipped       {described(flagged, positive)}")
    if name == "endings":
        for title, keys in zip(("errors read", "errors not read"), halves(positive), strict=True):
            print(f"{name:14} {title:16} {described({key: flagged[key] for key in keys}, positive)}")
    else:
        scores = stored_scores(folder, store)
        print(f"{name:14} cross-validated  {described(cross_validated(scores, positive), positive)}")


def measure_outcomes(name, graph, scratch):
    """How `failure` agrees with the task's objective result, and the verdicts on those that passed."""
    result = run(graph, DATA / name, scratch / f"{name}.db")
    rows = {row["id"]: row for row in result.frame.iter_rows(named=True)}
    flagged = {
        key: VERDICT_WORDS.get(str(row["failure"]).lower()) is Verdict.YES for key, row in rows.items()
    }
    positive = {
        key: VERDICT_WORDS[word] is Verdict.YES for key, word in labels(DATA / name, "failure").items()
    }
    passed = [row for key, row in rows.items() if not positive[key]]
    print(f"{name:14} {graph} failure  {described(flagged, positive)}")
    print(f"  of {len(passed)} that passed, {sum(row['state'] is None for row in passed)} have no end state")
    for judge in result.graph.asked:
        faulted, unassessed = (sum(row[judge] == word for row in passed) for word in ("no", "not_assessed"))
        if faulted or unassessed:
            print(f"  {judge:26}{faulted:3} no {unassessed:3} not assessed")


def measure_example(scratch):
    states = dict(
        run("support_outcomes@3", EXAMPLE, scratch / "example.db").frame.select("id", "state").rows()
    )
    expected = labels(EXAMPLE, "state")
    agreed = sum(states[key] == state for key, state in expected.items())
    print(f"example: {agreed} of {len(expected)} end states")


def measure_held_out(scratch):
    """Totals only: reading which conversations of the sealed part go wrong would spoil it."""
    rows = run(GRAPH, HELD_OUT, scratch / "held_out.db").frame.select("id", "state").rows()
    parts = {c.id: c.metadata["part"] for c in read_conversations([HELD_OUT / "conversations.jsonl"])}
    expected = labels(HELD_OUT, "state")
    for part in ("open", "sealed"):
        agreed = [state == expected[key] for key, state in rows if parts[key] == part]
        print(f"held out, {part}: {sum(agreed)} of {len(agreed)} end states")


def left_out_verdict(model, judge, place):
    example = judge.examples[place]
    case, others = input_of(example), judge.examples[:place] + judge.examples[place + 1 :]
    by_code = ruled_out(judge.requires, observed(case), case.conversation.scope)
    return (by_code or model.answer(case, Question(replace(judge, examples=others), ask_of(example)))).verdict


def measure_own_examples():
    model = Embedded(Encoder())
    print("each judge on its own examples, leaving one out:")
    for name in sorted(graph_engine.load_graph(GRAPH).judges):
        judge = load_judge(f"{name}@1")
        verdicts = [left_out_verdict(model, judge, place) for place in range(len(judge.examples))]
        right = sum(v is Verdict.of(e.verdict) for v, e in zip(verdicts, judge.examples, strict=True))
        unknown = sum(verdict not in (Verdict.YES, Verdict.NO) for verdict in verdicts)
        print(f"  {name:26}{judge.embedded.method:21}{right:3} of {len(verdicts):3} right, {unknown} unknown")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        if DATA.is_dir():
            for name, graph in product(("airline", "telecom"), (GRAPH, "support_outcomes@3")):
                measure_outcomes(name, graph, Path(scratch))
            for name, judge in JUDGE_OF.items():
                measure_judge(name, judge, Path(scratch))
        else:
            print("skipped the public labelled data, which is absent: set GRAPH_ENGINE_DATA to its folder")
        measure_example(Path(scratch))
        measure_held_out(Path(scratch))
    measure_own_examples()


if __name__ == "__main__":
    main()
