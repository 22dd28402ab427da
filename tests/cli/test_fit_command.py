import json
from pathlib import Path

import pytest

import graph_engine
from graph_engine.definitions.loading.load import load_judge
from tests.support.measuring import chat, write, write_conversations

THINGS = ["lamp", "kettle", "sofa", "jacket", "phone", "desk", "rug", "watch"]
DELIVERY = "When will my {} be delivered? The parcel has not arrived."
REFUND = "I want my money back for the {}: please refund me.\nno: {{{{7*7}}}} # 12"


@pytest.fixture
def labelled(project):
    """A judge that knows delivery from refunds, and 16 conversations."""

    def make(threshold=0.5, flipped=False):
        examples = [
            f"  - {{verdict: {verdict}, turns: [customer: '{words} {thing}']}}\n"
            for verdict, words in (("yes", "Track the delivery of my"), ("no", "Give me a refund for my"))
            for thing in ("book", "hat", "pan", "bike")
        ]
        head = "name: topic\nversion: 1\nquestion: Is it about delivery?\n"
        method = f"embedded: {{method: classifier, threshold: {threshold}}}\n"
        write("judges/topic/v1.yaml", f"{head}{method}examples:\n{''.join(examples)}")
        write("g.yaml", "{name: g, version: 1, judges: {topic: {use: topic}}, rates: {share: topic}}")
        texts = [words.format(thing) for words in (DELIVERY, REFUND) for thing in THINGS]
        write_conversations("c.jsonl", [chat(f"c{n}", text) for n, text in enumerate(texts)])
        write("labels.csv", "id,topic\n" + "".join(f"c{n},{(n < 8) != flipped}\n" for n in range(16)))

    return make


def audited_ndr(cli):
    cli("run", "g.yaml", "c.jsonl")
    audit = cli("fidelity", "g.yaml", "--run", "latest", "--labels", "labels.csv", "--json")
    return audit.data["nodes"]["topic"]["ndr"]


def test_a_refitted_threshold_is_a_new_version_that_does_as_well_as_was_said(cli, labelled):
    labelled(threshold=0.999)
    assert audited_ndr(cli) == 0
    found = cli(
        "fit", "topic", "--run", "latest", "--labels", "labels.csv", "--refit", "threshold", "--json"
    ).data
    assert (found["judge"], found["before"]["ndr"], found["after"]["ndr"]) == ("topic@2", 0, 1)
    assert "parcel" not in Path(found["path"]).read_text()
    assert audited_ndr(cli) == 1


def test_a_refitted_head_keeps_customers_words_unchanged_and_says_that_it_holds_them(cli, labelled):
    labelled(flipped=True)
    finished = cli("fit", "topic", "--conversations", "c.jsonl", "--labels", "labels.csv", "--json")
    assert finished.data["better"] and "customers' words" in finished.stderr
    assert "reversed" in finished.stderr
    assert load_judge("topic@2").examples[-1].turns[0] == ("customer", REFUND.format(THINGS[1]))
    assert cli("runs", "--json").data["runs"] == []
    assert audited_ndr(cli) > finished.data["before"]["ndr"]
    # That audit was on the very conversations that the head was fitted on.
    assert {point["ndr"] for point in cli("fidelity", "--history", "--json").data["history"]} == {None}


def test_a_fit_starts_from_the_ndr_that_an_audit_of_the_weighted_run_gives(cli, labelled):
    labelled()
    records = [json.loads(line) for line in Path("c.jsonl").read_text().splitlines()]
    write_conversations("c.jsonl", [one | {"worth": 1 + n} for n, one in enumerate(records)])
    write("labels.csv", "id,topic\nlost,no\n" + "".join(f"c{n},{n < 10}\n" for n in range(16)))
    cli("run", "g.yaml", "c.jsonl", "--weight", "worth")
    flags = ("--run", "latest", "--labels", "labels.csv", "--json")
    audit, fit = cli("fidelity", "g.yaml", *flags).data, cli("fit", "topic", *flags)
    assert fit.data["before"]["ndr"] == audit["nodes"]["topic"]["ndr"] == pytest.approx(36 / 55)
    assert "lost" in fit.stderr


def test_a_fit_reads_minor_labels_as_the_runs_graph_does(cli, labelled):
    labelled()
    write("judges/topic/v1.yaml", Path("judges/topic/v1.yaml").read_text() + "severity: true\n")
    write("g.yaml", Path("g.yaml").read_text().replace("use: topic", "use: topic, counts: major"))
    words = ["yes,"] * 6 + ["no,minor"] * 2 + ["no,major"] * 8
    write("labels.csv", "id,topic,topic.severity\n" + "".join(f"c{n},{w}\n" for n, w in enumerate(words)))
    assert audited_ndr(cli) == 1
    assert graph_engine.fit("topic", run="latest", labels="labels.csv").to_dict()["before"]["ndr"] == 1


def test_a_fit_warns_of_a_table_as_an_audit_does_but_allows_other_judges_columns(cli, labelled):
    labelled()
    rows = "".join(f"c{n},{n < 8},yes,2,fine,complete\n" for n in range(16))
    write("labels.csv", f"id,topic,on_topic,sample.wieght,state,scope\n{rows}")
    said = cli("fit", "topic", "--conversations", "c.jsonl", "--labels", "labels.csv").stderr
    assert "did you mean `sample.weight`" in said and "--out wrote" in said
    assert "on_topic" not in said


def test_a_judge_is_not_tested_on_its_own_examples(cli, labelled):
    labelled()
    flags = ("--conversations", "c.jsonl", "--labels", "labels.csv")
    cli("fit", "topic", *flags)
    again = cli("fit", "topic", *flags)
    assert again.status == 2 and "16 that are its examples already" in again.stderr


def test_labels_that_are_noise_are_not_reported_as_learnt(cli, labelled):
    labelled()
    write("labels.csv", "id,topic\n" + "".join(f"c{n},{(n + n // 8) % 2}\n" for n in range(16)))
    finished = cli("fit", "topic", "--conversations", "c.jsonl", "--labels", "labels.csv")
    assert "no better" in finished.stdout and "no better" in finished.stderr


def test_too_few_labels_and_judges_without_a_score_are_refused(cli, labelled):
    labelled()
    flags = ("--conversations", "c.jsonl", "--labels", write("labels.csv", "id,topic\nc0,yes\nc9,no\n"))
    assert "1 yes, 1 no" in cli("fit", "topic", *flags).stderr
    assert "no embedded method with a score" in cli("fit", "no_tool_failure", *flags).stderr
    assert not Path("judges/topic/v2.yaml").exists()


def test_a_fit_has_the_clustered_interval_that_an_audit_gives(cli, labelled):
    labelled()
    records = [json.loads(line) for line in Path("c.jsonl").read_text().splitlines()]
    write_conversations("c.jsonl", [one | {"shop": n % 2} for n, one in enumerate(records)])
    cli("run", "g.yaml", "c.jsonl")
    flags = ("--run", "latest", "--labels", "labels.csv", "--json")
    plain = cli("fidelity", "g.yaml", *flags).data["nodes"]["topic"]["ndr_interval"]
    audit = cli("fidelity", "g.yaml", *flags, "--cluster", "shop").data["nodes"]["topic"]["ndr_interval"]
    assert cli("fit", "topic", *flags, "--cluster", "shop").data["before"]["ndr_interval"] == audit
    assert audit[0] < plain[0] - 0.3


def test_a_fit_warns_of_the_options_that_it_does_not_read(labelled):
    labelled(threshold=0.999)
    graph_engine.run("g.yaml", "c.jsonl")
    with pytest.warns(UserWarning) as caught:
        found = graph_engine.fit(
            "topic", run="latest", labels="labels.csv", refit="threshold", sample=4, business="shop"
        )
    assert found.judge == "topic@2"
    assert [str(one.message).split("`")[1] for one in caught] == ["sample", "business"]
