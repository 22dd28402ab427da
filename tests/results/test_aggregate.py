import csv

import polars as pl
import pytest
from scipy.stats import binomtest

import graph_engine
from graph_engine import InputError
from tests.support.measuring import POLITE_AND_DONE, chat, write

CLEAN = "id,polite,done,channel\n007,yes,yes,web\nb,no,yes,web\nc,yes,no,mail\nd,,yes,mail\n"
ASSUMING = POLITE_AND_DONE.replace(
    "level: L3", "level: L3, assume: {not_applicable: true, not_assessed: true}"
)


@pytest.fixture
def aggregate(project):
    def aggregate_text(table, graph=POLITE_AND_DONE, **options):
        source = write("table.csv", table) if isinstance(table, str) else table
        return graph_engine.aggregate(write("graph.yaml", graph), source, **options)

    return aggregate_text


def wilson(hits, total):
    return binomtest(hits, total).proportion_ci(method="wilson")


def test_an_unknown_leaves_the_value_and_widens_the_bounds_and_the_interval(aggregate):
    result = aggregate(CLEAN)
    rate = result.rates["politeness"]
    assert (result.states, result.summary.undecided) == ({"rude": 1, "resolved": 1, "dropped": 1}, 1)
    assert (rate.value, rate.bounds, rate.unknown) == (2 / 3, (0.5, 0.75), 1)
    assert rate.interval == pytest.approx((wilson(2, 4).low, wilson(3, 4).high))
    assert (result.summary.blocking, result.summary.causes) == ({"polite": 1}, {"polite": 1})


def test_a_conversation_that_may_be_outside_among_moves_only_the_bound_that_it_can(aggregate):
    assert aggregate(CLEAN).rates["resolution"].bounds == (1 / 2, 2 / 3)


def test_not_assessed_is_assumed_for_the_value_but_never_passes_a_gate(aggregate):
    table = "id,polite,done\na,not_assessed,yes\nb,not_applicable,yes\n"
    result = aggregate(table, ASSUMING, fail_under={"politeness": "90%"})
    assert (result.rates["politeness"].value, result.rates["politeness"].bounds) == (1, (0.5, 1))
    assert (result.states["resolved"], result.summary.assumed, result.passed) == (2, {"polite": 2}, False)


def test_no_data_has_no_rate_and_passes_no_gate(aggregate):
    result = aggregate("id,polite,done\na,no,yes\n", fail_over={"resolution": 1})
    rate = result.rates["resolution"]
    assert (rate.value, rate.bounds, rate.interval, result.passed) == (None, None, None, False)
    assert aggregate("id,polite,done\n").summary.conversations == 0


@pytest.mark.parametrize(
    "messy",
    [
        CLEAN.replace(",", ";"),
        "Verdicts for March\n\n" + CLEAN + ",,,\n",
        CLEAN.replace("yes", "Y").replace("no", " FALSE "),
        CLEAN.replace("yes", "1").replace("no", "0").replace("id,polite", "ID,Polite"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(aggregate, messy):
    assert aggregate(messy).frame.equals(aggregate(CLEAN).frame)


def test_a_frame_of_booleans_is_read(aggregate):
    frame = pl.DataFrame({"id": [1, 2], "polite": [True, None], "done": [1.0, float("nan")]})
    assert aggregate(frame).frame.select("id", "state").rows() == [("1", "resolved"), ("2", None)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (CLEAN.replace("c,yes", "\nc,maybe"), r"table\.csv:5: `maybe` in the column `polite`"),
        (CLEAN.replace("\nd,", "\nb,"), r"table\.csv:5: the id `b` is also used at table\.csv:3"),
        (CLEAN.replace("c,yes", ",yes"), r"table\.csv:4: this row has no id"),
        (CLEAN + "Total,,,\n", r"table\.csv:6: this row is a total"),
        (CLEAN.replace("done", "dome"), r"no column `done`.*\n  did you mean `dome`"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(aggregate, table, message):
    with pytest.raises(InputError, match=message):
        aggregate(table)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_what_a_run_writes_is_valid_input_with_its_scopes_weights_and_metadata(server, project, name):
    records = [chat(f"c{n}", f"not-done {n}" if n % 3 else None, state="TX", polite="mine") for n in range(9)]
    records.append(chat("p", status="in_progress", state="NY"))
    options = {"model": "scripted", "base_url": server.url, "sample": 7, "stratify": "state"}
    result = graph_engine.run(write("graph.yaml", POLITE_AND_DONE), records, **options)
    result.write(name)
    again = graph_engine.aggregate("graph.yaml", name)
    assert (again.summary, again.summary.in_progress) == (result.summary, 1)
    assert again.frame.equals(result.frame)
    assert [part.values for part in again.by("state")] == [{"state": "NY"}, {"state": "TX"}]


def test_cells_that_a_spreadsheet_would_run_are_quoted_and_read_back_unchanged(aggregate):
    notes = ["=1+1", "+1", "-x", "@sum", "'=quoted", "'plain", "\tx"]
    frame = pl.DataFrame({"id": [f"={n}" for n in range(7)], "polite": "yes", "done": "no", "=note": notes})
    aggregate(frame).write("out.csv")
    with open("out.csv", newline="") as file:  # noqa: PTH123
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@\t"))]
    assert (
        graph_engine.aggregate("graph.yaml", "out.csv")
        .frame.select("id", "=note")
        .equals(frame["id", "=note"])
    )


def test_slices_take_several_fields_and_periods_and_mark_the_small_ones(aggregate):
    times = ["2026-03-01T23:00:00-02:00", "2026-03-08 10:00", "2026-03-09", None]
    frame = pl.DataFrame(
        {"id": list("abcd"), "polite": "yes", "done": "no", "started_at": times, "task": [10, 10, 2, 2]}
    )
    slices = aggregate(frame, min_slice=2).by("task", "week")
    assert [(*part.values.values(), part.summary.complete, part.small) for part in slices] == [
        (2, "2026-03-09", 1, True),
        (2, None, 1, True),
        (10, "2026-03-02", 2, False),
    ]


def test_a_columns_dates_settle_whether_the_day_comes_first(aggregate):
    table = "id,polite,done,Started At\na,yes,yes,02/03/2026\nb,yes,yes,14/03/2026\n"
    assert [part.values["day"] for part in aggregate(table).by("day")] == ["2026-03-02", "2026-03-14"]
    with pytest.raises(InputError, match="day or the month first"):
        aggregate(table.replace("14/", "04/")).by("day")


def test_stray_spaces_split_no_slice_and_another_letter_case_draws_a_warning(aggregate):
    assert len(aggregate(CLEAN.replace("web", " web ", 1)).by("channel")) == 2
    assert "counted apart: WEB, web" in aggregate(CLEAN.replace("web", "WEB", 1), by="channel").warnings[0]


def test_a_gate_can_hold_for_the_whole_and_fail_in_a_slice(aggregate):
    options = {"fail_under": {"politeness": 0.5}, "by": "channel", "min_slice": 2}
    table = CLEAN.replace("007,yes", "007,no").replace("d,,", "d,yes,")
    assert aggregate(table, **options).passed
    failed = [gate.slice for gate in aggregate(table, **options, gate_slices=True).gates if not gate.passed]
    assert failed == [{"channel": "web"}]


def test_weights_move_the_rates_and_shares_but_not_the_counts(aggregate):
    result = aggregate("id,polite,done,spend\na,yes,yes,3\nb,no,yes,1\n", weight="spend")
    assert (result.rates["politeness"].value, result.summary.shares["rude"], result.states["rude"]) == (
        0.75,
        0.25,
        1,
    )


def test_repeats_of_one_case_do_not_narrow_the_interval(aggregate):
    def width(repeats, **columns):
        cases = [n for n in range(20) for _ in range(repeats)]
        frame = pl.DataFrame({"id": range(len(cases)), "polite": [n % 2 for n in cases], "done": 1})
        low, high = (
            aggregate(frame.with_columns(pl.Series(name, cases) for name in columns))
            .rates["politeness"]
            .interval
        )
        return high - low

    assert width(10) < width(1) / 2
    assert width(10, **{"sample.cluster": True}) >= width(1)
