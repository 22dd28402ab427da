"""What a sample waits for, and what correcting a job does to it."""

import pytest

from graph_engine.api.reviewing import Review
from graph_engine.api.storage import open_store
from graph_engine.review import corrections, jobs
from tests.support.reviewing import TEAM, chats, hire, judge_run, person, replies, saying, work

AS_THE_JUDGE = saying(lambda n: n % 4 == 0)


@pytest.fixture
def review(project):
    judge_run(chats(4))
    with Review() as review:
        yield review


def pass_everything(name):
    with open_store() as store:
        while job := jobs.next_job(store, person(store, name)):
            jobs.pass_on(store, person(store, name), job.id)


def correct(name, job, **said):
    with open_store() as store:
        corrections.correct(store, person(store, name), job.id, replies(**said))


def test_a_sample_that_everyone_passed_on_says_so_and_the_advice_frees_it(review, cli):
    hire(review)
    review.sample(audit_agreements=1, audit_disagreements=1)
    assert "review stop" in cli("review", "report").stderr
    pass_everything("ann")
    assert (review.status()[0]["waits_for"]["first"], review.status()[0]["warnings"]) == (["bob"], [])
    assert "waits for first reviews (bob)." in cli("review", "status").stdout
    pass_everything("bob")
    for command in ("status", "stop"):
        assert (
            "first reviews (4) that were passed on by all who can do them (ann, bob)"
            in cli("review", command).stderr
        )
    assert "review stop" not in cli("review", "report").stderr
    assert cli("review", "requeue", "--json").data == {"requeued": 4}
    assert review.status()[0]["warnings"] == [] and len(work("ann", AS_THE_JUDGE)) == 4


def test_a_reviewer_who_is_given_no_first_reviews_is_not_waited_for(review):
    hire(review, {name: TEAM[name] for name in ("bob", "cy")})
    [warning] = review.sample(audit_agreements=1, audit_disagreements=1)["warnings"]
    assert "no reviewer" in warning and work("bob", AS_THE_JUDGE) == []


def test_a_sample_that_will_have_no_audit_says_so_when_it_is_drawn(review):
    hire(review, {"ann": TEAM["ann"]})
    [nobody] = review.sample(audit_agreements=1, audit_disagreements=1)["warnings"]
    [none] = review.sample(audit_agreements=1e-6, audit_disagreements=1e-6)["warnings"]
    assert "there is no auditor" in nobody and "no conversation of" in none
    assert "no agreement of" in review.sample(audit_agreements=1e-6, audit_disagreements=1)["warnings"][0]


def test_a_corrected_first_review_gets_the_escalation_and_audit_of_its_new_answers(review):
    hire(review)
    review.sample(audit_agreements=1e-6, audit_disagreements=1)
    [job] = work("ann", AS_THE_JUDGE, most=1)
    for done, jobs_due in ((False, 1), (True, 0), (False, 1)):
        correct("ann", job, **AS_THE_JUDGE(job) | {"done": done})
        assert review.status()[0]["pending"] == {"first": 3, "escalation": jobs_due, "audit": jobs_due}
    assert review.labels(kind="history").height == 8

    work("eve", AS_THE_JUDGE)
    with pytest.raises(jobs.JobGone, match="Someone else"):
        correct("ann", job, **AS_THE_JUDGE(job))
    work("ann", AS_THE_JUDGE, most=1)
    with pytest.raises(jobs.JobGone, match="another job"):
        correct("ann", job, **AS_THE_JUDGE(job))
