import polars as pl
import pytest

import graph_engine
from graph_engine import InputError
from graph_engine.running.intake import Intake
from tests.support.measuring import chat, write, write_conversations

SPELLINGS = ["sample.weight", "Sample.Weight", "sample_weight", "Sample Weight"]


@pytest.fixture(autouse=True)
def _graph(project):
    write("g.yaml", "name: g\nversion: 1\njudges: {ok: {column: ok}}\nrates: {r: ok}\n")


def table(columns):
    """Every other conversation succeeds, starting with the first."""
    size = len(next(iter(columns.values())))
    rows = {"id": [f"c{n}" for n in range(size)], "ok": [n % 2 == 0 for n in range(size)]}
    return pl.DataFrame(rows | columns, strict=False)


def records(columns):
    return [chat(**row) for row in table(columns).to_dicts()]


def run(columns, **options):
    return graph_engine.run("g.yaml", records(columns), **options)


def aggregate(columns, **options):
    return graph_engine.aggregate("g.yaml", table(columns), **options)


def audit(verdicts, labels):
    wrong = table(labels).with_columns(ok=pl.col("ok") ^ (pl.int_range(pl.len()) < 3))
    return graph_engine.fidelity("g.yaml", verdicts=table(verdicts), labels=wrong)


def diff(**options):
    found = graph_engine.diff("latest~1", "latest", **options)
    return (found.rates["r"].old, found.rates["r"].new), " ".join(found.warnings)


either_input = pytest.mark.parametrize("measure", [run, aggregate])


@either_input
@pytest.mark.parametrize("name", SPELLINGS)
def test_a_sample_weight_counts_once_however_it_is_spelt_and_survives_being_written(measure, name):
    result = measure({name: [9, 1]})
    assert result.rates["r"].value == measure({name: [9, 1]}, weight=name).rates["r"].value == 0.9
    assert bool(result.warnings) == (name != "sample.weight")
    result.write("out.csv")
    for options in ({}, {"weight": name}):
        assert graph_engine.aggregate("g.yaml", "out.csv", **options).rates == result.rates


def test_a_diff_reads_a_sheets_weights_under_another_spelling():
    sheet = write("t.csv", "id;ok;Sample Weight\na;yes; 9\nb;no;1\n")
    assert graph_engine.diff("g.yaml", "g.yaml", verdicts=sheet).rates["r"].old == 0.9


def test_a_draw_and_a_named_field_multiply_the_conversations_own_weights():
    columns = {"sample.weight": [9, 1] * 4, "spend": [1, 3] * 4}
    result = run(columns, sample=2, stratify="ok", weight="spend")
    assert (result.rates["r"].value, result.summary.weight) == (0.75, 48)


@either_input
@pytest.mark.parametrize("name", ["sample.cluster", "Sample.Cluster", "sample_cluster"])
def test_a_sample_cluster_counts_however_it_is_spelt(measure, name):
    groups = [0, 1] * 5 + [2, 3] * 5
    assert measure({name: groups}).rates == measure({"g": groups}, cluster="g").rates
    assert measure({name: groups}).rates != measure({"g": groups}).rates


@either_input
@pytest.mark.parametrize(
    "columns",
    [
        {"sample_weights": [9, 1]},
        {"sampling weight": [9, 1]},
        {"sample.wieght": [9, 1]},
        {"metadata.sample.weight": [9, 1]},
        {"sample_cluster_id": [1, 1]},
        {"sample": [{"weight": 9}, {"weight": 1}]},
        {"sample_weight": ["250 g", "1 kg"]},
        {"sample_weight": [9, None]},
        {"sample_weight": [9, 1], "sample.weight": [1, 1]},
    ],
)
def test_a_near_miss_that_is_not_used_is_named(measure, columns):
    result = measure(columns)
    [warning] = result.warnings
    assert result.rates["r"].value == 0.5
    assert f"`{next(iter(columns))}` is not used" in warning


@either_input
def test_other_fields_draw_no_warning(measure):
    assert not measure(dict.fromkeys(("weight", "sample", "sample_id", "cluster"), ("9", "1"))).warnings


@pytest.mark.parametrize("weights", [[None, 9], [9, None], ["9", "heavy"], [9, -1]])
def test_conversations_with_a_missing_or_bad_sample_weight_are_refused_before_any_is_judged(cli, weights):
    refused = cli("run", "g.yaml", write_conversations("c.jsonl", records({"sample.weight": weights})))
    assert "c.jsonl:" in refused.stderr and "in `sample.weight`" in refused.stderr
    with pytest.raises(InputError, match="run"):
        graph_engine.load_run()


def test_a_stored_run_with_sample_weights_for_only_some_opens_with_a_warning(monkeypatch):
    monkeypatch.setattr(Intake, "_note_weight", lambda *_: None)
    result = run({"sample.weight": [9, None]})
    assert result.rates["r"].value == 0.5
    assert "`c1` has no weight" in result.warnings[0]


def test_the_labels_sample_cluster_counts_as_the_verdicts_does():
    plain, grouped = {"x": [0] * 40}, {"Sample Cluster": [n // 5 for n in range(40)]}
    found = [
        audit(*tables).to_dict()["nodes"] for tables in ((plain, grouped), (grouped, plain), (plain, plain))
    ]
    assert found[0] == found[1] != found[2]


@either_input
@pytest.mark.parametrize(("name", "options"), [("sample.weight", {}), ("w", {"weight": "w"})])
def test_weights_whose_total_overflows_are_refused(measure, name, options):
    with pytest.raises(InputError, match="too large"):
        measure({name: (1e308, 1e308)}, **options)


@either_input
@pytest.mark.parametrize("cluster", [None, "shop"])
def test_a_slice_has_its_own_figures_however_far_its_weights_are_from_the_others(measure, cluster):
    def slices(*scales):
        weights = [scale * weight for scale in scales for weight in (9.0, 1.0, 3.0, 2.0)]
        columns = {"w": weights, "part": [n // 4 for n in range(12)], "shop": [0, 0, 1, 2] * 3}
        return [part.summary.rates for part in measure(columns, weight="w", cluster=cluster).by("part")]

    assert slices(1e-300, 1, 1e300) == slices(1, 1, 1)


@pytest.mark.parametrize("scales", [(2.0**99, 1), (1, 2.0**99), (2.0**-99, 2.0**-99)])
def test_the_scale_of_either_runs_weights_changes_no_diff(scales):
    def change(*scales):
        for side, scale in enumerate(scales):
            answers = [None if n % 9 == 0 else n % (3 + side) > 0 for n in range(40)]
            run({"sample.weight": [scale * (1 + n % 7) / 8 for n in range(40)], "ok": answers})
        found = graph_engine.diff("latest~1", "latest").rates["r"]
        return [*found.bounds, *found.interval]

    assert change(*scales) == pytest.approx(change(1, 1))


def test_a_sample_weight_that_is_never_a_number_is_named_and_not_used():
    result = run({"sample.weight": ["250 g", "1 kg"]})
    assert result.rates["r"].value == 0.5
    assert "`sample.weight` is not used" in result.warnings[0]


def test_a_conversation_that_no_rate_counts_needs_no_usable_sample_weight():
    opening = {
        "id": "new",
        "messages": [{"role": "assistant", "content": "Hi"}],
        "metadata": {"sample.weight": "?"},
    }
    assert graph_engine.run("g.yaml", [*records({"sample.weight": [9, 1]}), opening]).rates["r"].value == 0.9


@pytest.mark.parametrize("scale", [1e190, 1e-190])
def test_weights_whose_product_is_out_of_range_are_refused(scale):
    weights = {"sample.weight": [scale] * 8}
    with pytest.raises(InputError, match="multiply"):
        aggregate(weights | {"w": [scale] * 8}, weight="w")
    with pytest.raises(InputError, match="multiply"):
        audit(weights, weights).to_dict()


@pytest.mark.parametrize("scale", [2.0**900, 2.0**-900])
@pytest.mark.parametrize("cluster", ["shop", "sample.cluster"])
def test_the_scale_of_the_weights_changes_no_rate_slice_change_or_audit(scale, cluster):
    write("h.yaml", "name: g\nversion: 2\njudges: {ok: {column: ok}}\nrates: {r: not ok}\n")

    def figures(scale):
        weights = {"sample.weight": [scale * (1 + n % 7) for n in range(40)]}
        fields = {cluster: [n // 5 for n in range(40)], "half": [n // 20 for n in range(40)]}
        result = aggregate(weights | fields, by="half")
        change = graph_engine.diff("g.yaml", "h.yaml", verdicts=table(weights | fields), by="half")
        audits = [audit(weights | fields, {"x": [0] * 30}), audit(fields, weights)]
        scores = [one.to_dict()[part] for one in audits for part in ("nodes", "rates")]
        return result.rates, [part.summary.rates for part in result.slices], change.to_dict(), scores

    assert figures(scale) == figures(1.0)


@pytest.mark.parametrize("weights", [(1e300, 1e-300), (1e-200, 1), (1e155, 1), (1e-200, 0), (1e-320, 1)])
@pytest.mark.parametrize("flags", [(), ("--cluster", "shop")])
def test_weights_at_the_ends_of_the_range_give_numbers_in_every_view(cli, weights, flags):
    write_conversations("c.jsonl", records({"w": weights * 4, "shop": [0, 1, 2, 2, 3, 3, 4, 4]}))
    table({"x": [0] * 8}).write_csv("labels.csv")
    commands = [
        ("run", "g.yaml", "c.jsonl", "--weight", "w", "--by", "shop", *flags),
        ("diff", "latest", "g.yaml", "--by", "shop"),
        ("fidelity", "g.yaml", "--run", "latest", "--labels", "labels.csv"),
        ("report", "latest", "--out", "report.html"),
    ]
    for command in commands:
        code, stdout, stderr = vars(cli(*command)).values()
        assert code == 0 and "nan" not in stdout.lower(), stderr


@pytest.mark.parametrize(("first", "own"), [("a", 0.9), (None, 0.5)])
def test_each_run_keeps_its_own_weights_in_a_diff_unless_one_field_is_named_for_both(first, own):
    for field in (first, "b"):
        run({"a": [9, 1], "b": [1, 9]}, weight=field)
    figures, said = diff()
    assert figures == (own, 0.1) and "may come from the weights" in said
    figures, said = diff(weight="b")
    assert (
        figures == (0.1, 0.1) and "here the old run is weighted by `b`" in said and f"r is {own:.1%}" in said
    )
    assert "new run" not in said


@pytest.mark.parametrize(
    ("columns", "own", "warned"),
    [
        ({"sample.weight": [1, 9]}, 0.1, True),
        ({"x": [0, 0]}, 0.5, True),
        ({"sample.weight": [18, 2]}, 0.9, False),
    ],
)
def test_each_run_keeps_its_conversations_sample_weights_in_a_diff(columns, own, warned):
    run({"sample.weight": [9, 1]})
    run(columns)
    figures, said = diff()
    assert (figures, "may come from the weights" in said) == ((0.9, own), warned)


def test_a_run_that_is_judged_again_keeps_its_weights_and_clusters():
    first = run(
        {"a": [9, 1] * 4, "sample.weight": [1, 3] * 4, "shop": [0, 1, 2, 3] * 2}, weight="a", cluster="shop"
    )
    found = graph_engine.diff("latest", "g.yaml")
    assert (found.rates["r"].old, found.rates["r"].new, found.warnings) == (0.75, 0.75, ())
    assert graph_engine.load_run().rates == first.rates


def test_a_diff_of_runs_with_different_clusters_names_both_and_gives_the_interval_that_it_set_aside():
    columns = {"shop": [0, 1] * 10, "task": list(range(20))}
    low, high = run(columns, cluster="shop").rates["r"].interval
    run(columns, cluster="task")
    _, said = diff()
    assert "`task`" in said and "`shop`" in said and f"({low:.1%} to {high:.1%})" in said
