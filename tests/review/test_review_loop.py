from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import func, select

from graph_engine.api.reviewing import Review
from graph_engine.api.storage import open_store
from graph_engine.errors import InputError
from graph_engine.review import jobs
from graph_engine.review.jobs import JobGone, Reply
from graph_engine.store import erasure
from graph_engine.store.reviews import schema as review_schema
from graph_engine.verdict import Verdict
from tests.support.reviewing import chats, hire, judge_run, person, replies, saying, stages, work

AS_THE_JUDGE = saying(lambda n: n % 4 == 0)
ALL_POLITE = saying(lambda n: False)
EVERY_AUDIT = {"audit_agreements": 1, "audit_disagreements": 1}


@pytest.fixture
def review(project):
    judge_run(chats(12))
    with Review() as review:
        hire(review)
        yield review


@pytest.fixture
def store(review):
    with open_store() as store:
        yield store


def listed(review):
    return {
        route.value: sorted(one.conversation for one in found)
        for route, found in review.adjudications().items()
    }


def test_agreement_is_final_and_only_disagreements_reach_a_higher_tier(review):
    review.sample()
    assert stages(work("ann", ALL_POLITE)) == {"first"}
    escalated = work("bob", AS_THE_JUDGE)
    assert sorted(job.conversation for job in escalated) == ["c000", "c004", "c008"]
    final = review.labels(kind="final")
    assert final.filter(final["polite"] == "no")["id"].to_list() == ["c000", "c004", "c008"]


def test_an_escalation_goes_neither_to_its_reviewer_nor_to_their_equal(review):
    review.add("ben", tier=2)
    review.sample()
    assert stages(work("bob", ALL_POLITE)) == {"first"}
    review.tier("bob", 3)
    assert work("bob", ALL_POLITE) == work("ben", ALL_POLITE) == work("ann", ALL_POLITE) == []
    assert len(work("eve", ALL_POLITE)) == 3


def test_the_top_reviewer_gets_no_first_jobs_and_status_names_who_is_missing(review):
    review.revoke("eve")
    review.sample()
    assert work("bob", ALL_POLITE) == []
    work("ann", ALL_POLITE)
    review.revoke("bob")
    assert "no expert or reviewer of a high enough tier" in review.status()[0]["warnings"][0]


def test_whoever_may_see_verdicts_gets_no_blind_job(review):
    review.sample()
    assert work("eve", ALL_POLITE) == work("vi", ALL_POLITE) == work("cy", ALL_POLITE) == []


def test_having_seen_an_escalation_bars_that_conversation_in_a_later_sample(review):
    review.sample()
    work("ann", ALL_POLITE)
    seen = {job.conversation for job in work("bob", AS_THE_JUDGE)}
    review.sample()
    later = {job.conversation for job in work("bob", AS_THE_JUDGE)}
    assert len(later) == 9 and not later & seen


def test_people_who_ask_at_once_never_get_the_same_job(review):
    names = [f"r{n}" for n in range(6)]
    for name in names:
        review.add(name)
    review.sample()
    with ThreadPoolExecutor(len(names)) as pool:
        done = [job for some in pool.map(lambda name: work(name, AS_THE_JUDGE), names) for job in some]
    assert Counter(job.conversation for job in done) == Counter(f"c{n:03}" for n in range(12))


def test_a_held_job_is_kept_and_an_abandoned_one_comes_back(review, store, monkeypatch):
    review.sample(size=1)
    ann, bob = person(store, "ann"), person(store, "bob")
    held = jobs.next_job(store, ann)
    assert jobs.next_job(store, bob) is None
    monkeypatch.setattr(jobs, "HOLD", timedelta(seconds=-1))
    assert jobs.next_job(store, ann).id == jobs.next_job(store, bob).id == held.id
    with pytest.raises(JobGone):
        jobs.submit(store, ann, held.id, replies(polite=True, done=True))


def test_a_job_that_is_passed_on_or_revoked_goes_to_someone_else(review, store):
    review.add("al")
    review.sample(size=1)
    ann = person(store, "ann")
    held = jobs.next_job(store, ann)
    jobs.pass_on(store, ann, held.id)
    assert jobs.next_job(store, ann) is None
    assert jobs.next_job(store, person(store, "bob")).id == held.id
    review.revoke("bob")
    assert jobs.next_job(store, person(store, "al")).id == held.id


def test_each_adjudication_is_routed_and_an_override_adds_to_the_history(review):
    review.sample()
    work("ann", ALL_POLITE)
    decisions = {"c000": False, "c004": True, "c008": Reply(Verdict.YES, ambiguous=True)}
    work("bob", lambda job: {"polite": decisions[job.conversation]})
    work("cy", ALL_POLITE)
    assert listed(review) == {
        "label_error": ["c000"],
        "guideline_ambiguity": ["c008"],
        "judge_error": ["c004"],
    }
    before = review.labels(kind="history")
    shared_mistake = review.labels(kind="first")[1:2].with_columns(polite=False).select("id", "polite")
    review.import_labels(shared_mistake, stage="override", rater="eve")
    assert listed(review)["label_error"] == ["c000", "c001"] and listed(review)["judge_error"] == [
        "c001",
        "c004",
    ]
    after = review.labels(kind="history")
    assert (
        after[:-1].equals(before)
        and after[-1, "person"] == "eve"
        and after[-1, "given_at"] > before[-1, "given_at"]
    )


def test_no_estimate_is_given_while_jobs_are_pending(review):
    review.sample(**EVERY_AUDIT)
    work("ann", ALL_POLITE)
    work("cy", ALL_POLITE)
    for estimate in (review.compare, review.labels, lambda: review.labels(kind="final")):
        with pytest.raises(InputError, match="escalations: 3"):
            estimate()


def test_a_stopped_sample_still_stands_for_the_whole_run(review):
    review.sample()
    work("ann", AS_THE_JUDGE, most=4)
    assert review.stop() == 8
    assert review.labels(kind="first")["sample.weight"].to_list() == [3, 3, 3, 3]


def test_an_override_corrects_an_audit_but_adds_no_item_to_the_reference(review):
    review.sample(audit_agreements=0.5)
    work("ann", AS_THE_JUDGE)
    work("cy", AS_THE_JUDGE)
    before = review.labels()
    review.import_labels(review.labels(kind="first").select("id", done=False), stage="override", rater="eve")
    after = review.labels()
    assert 0 < before.height < 12 and set(after["done"]) == {"no"} and set(after["sample.weight"]) == {2}
    assert after.drop("done").equals(before.drop("done"))
    assert f"not drawn for audit: {12 - before.height}" in review.compare()["warnings"][-1]


def test_the_golden_set_has_tiers_and_an_old_version_never_changes(review):
    review.sample(**EVERY_AUDIT)
    work("ann", ALL_POLITE)
    work("bob", AS_THE_JUDGE)
    work("cy", saying(lambda n: n % 4 == 0 or n == 1))
    assert (review.renew(), review.renew()) == ((1, True), (1, False))
    first = review.golden_labels(everything=True)
    assert Counter(first["tier"]) == {"confirmed": 23, "unsettled": 1}
    assert review.golden_labels().to_dicts() == review.labels().to_dicts(), (
        "a shared mistake stays in a judge's test"
    )
    review.import_labels(review.labels()[1:2].select("id", "polite"), stage="override", rater="eve")
    assert review.renew() == (2, True)
    assert Counter(review.golden_labels(everything=True)["tier"]) == {"confirmed": 23, "expert": 1}
    assert review.golden_labels(1, everything=True).equals(first)


def test_disputes_that_were_not_audited_are_golden_but_cannot_measure_a_judge(review):
    review.sample(audit_agreements=1e-9, audit_disagreements=1e-9)
    work("ann", ALL_POLITE)
    work("bob", AS_THE_JUDGE)
    review.renew()
    assert review.golden_labels(everything=True)["tier"].to_list() == ["adjudicated"] * 3
    with pytest.raises(InputError, match="drawn by chance"):
        review.golden_labels()


def test_golden_jobs_suggest_tiers_and_enter_no_estimate(project):
    judge_run(chats(40, lambda n: n % 2))
    right, wrong = (
        saying(lambda n: n % 2),
        lambda job: {"polite": bool(int(job.conversation[1:]) % 2), "done": False},
    )
    always = Random()
    always.random = lambda: 0.0
    with Review() as review:
        hire(review)
        sample = review.sample(**EVERY_AUDIT)["sample"]
        work("ann", right)
        work("cy", right)
        review.renew()
        before = review.compare(sample)
        review.add("good")
        review.add("bad", tier=3)
        judge_run(chats(3, prefix="d"))
        review.sample()
        assert stages(work("good", right, 40, always)) == stages(work("bad", wrong, 20, always)) == {"golden"}
        assert stages(work("ann", right, 1, always)) == {"first"}, "she has seen every golden conversation"
        people = {one["name"]: (one["golden"]["ndr"], one["suggested_tier"]) for one in review.people()}
        assert (people["good"], people["bad"], people["ann"]) == ((1, 3), (-1, 1), (None, None))
        assert review.compare(sample) == before


def count(store, table):
    with store.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_erasure_takes_the_labels_and_a_run_goes_only_when_that_is_asked_for(review, store):
    run = review.sample(**EVERY_AUDIT)["run"]
    work("ann", AS_THE_JUDGE)
    work("cy", AS_THE_JUDGE)
    review.renew()
    assert erasure.labels_on(store, "c003") == 4
    erasure.forget(store, "c003")
    assert "c003" not in [*review.labels(kind="history")["id"], *review.golden_labels()["id"]]
    with pytest.raises(InputError, match="--with-labels"):
        erasure.delete_run(store, run)
    assert erasure.delete_run(store, run, with_labels=True) == 44
    tables = ("samples", "items", "jobs", "handouts", "labels", "golden")
    assert [count(store, getattr(review_schema, name)) for name in tables] == [0] * 6
