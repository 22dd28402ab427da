"""What people do in the app: at a desk, and on a phone behind a proxy with a path prefix, on PostgreSQL."""

import json
import re

import pytest
from playwright.sync_api import expect

from graph_engine.api.reviewing import Review
from graph_engine.web.app import make_app
from tests.support import reviewing
from tests.support.measuring import POLITE_AND_DONE, chat
from tests.support.postgres import postgres  # noqa: F401
from tests.support.reviewing import chats, hire, judge_run, saying
from tests.support.site import DESKTOP, PHONE, fits, front, watched_page  # noqa: F401

GUIDED = POLITE_AND_DONE.replace("level: L3", f"level: L3, guideline: '{'Be fair. ' * 80}'")


class Visit:
    def __init__(self, page, serve, review):
        self.page, self.address, self.review, self.tokens = page, serve(), review, hire(review)

    def start(self, records, name):
        self.review.sample(judge_run(records, GUIDED).run.id, audit_agreements=1, audit_disagreements=1)
        self.page.goto(f"{self.address}/")
        self.sign_in(self.tokens[name])

    def sign_in(self, token):
        self.page.fill("#token", token)
        self.click("Sign in")

    def click(self, name):
        with self.page.expect_navigation():
            self.page.locator("a, button").filter(has_text=name).first.click()

    def choice(self, judge, answer):
        return self.page.locator(f"[name='answer.{judge}'][value={answer}]")

    def answer(self, **answers):
        for judge, answer in answers.items():
            if not self.choice(judge, answer).is_visible():
                self.page.get_by_label("Previous question" if judge == "polite" else "Next question").click()
            self.choice(judge, answer).click()

    @property
    def chosen(self):
        return self.page.eval_on_selector_all("[type=radio]:checked", "all => all.map(one => one.value)")

    def labels(self, stage):
        return self.review.labels(kind="history").filter(stage=stage).select("judge", "answer").rows()


@pytest.fixture(params=["desk", "phone-proxy-postgresql"])
def visit(request, project, browser, front):  # noqa: F811
    at_desk = request.param == "desk"
    if not at_desk:
        request.getfixturevalue("postgres")
    judge_run(chats(1))
    app = make_app()
    with Review() as review, app.state.store, browser.new_context(**DESKTOP if at_desk else PHONE) as context:
        page, faults = watched_page(context)
        yield Visit(page, lambda: front.serve(app, "" if at_desk else "/tools/review"), review)
        assert faults == []


def test_answers_outlast_a_reload_and_a_new_token_and_can_be_corrected(visit):
    visit.start(chats(2), "ann")
    visit.answer(polite="no")
    visit.page.reload()
    assert visit.chosen == ["no"] and "unsaved answers are back" in visit.page.inner_text("main")

    visit.answer(done="yes")
    token = visit.review.token("ann")
    visit.click("Save")
    assert "Your session has ended" in visit.page.inner_text("main")
    visit.sign_in(token)
    assert visit.chosen == ["no", "yes"]
    visit.click("Save")
    assert visit.chosen == []

    visit.click("Undo")
    assert visit.chosen == ["no", "yes"]
    visit.answer(polite="yes")
    visit.click("Save")
    assert dict(visit.labels("first")) == {"polite": "yes", "done": "yes"}

    cookies = visit.page.context.cookies()
    visit.click("Sign out")
    assert "session has ended" not in visit.page.inner_text("main")
    visit.page.context.add_cookies(cookies)
    visit.page.goto(f"{visit.address}/job")
    assert visit.page.url == f"{visit.address}/sign-in"


def test_a_long_transcript_and_its_questions_share_the_screen_and_an_answer_stays_put(visit):
    record = chat("long")
    result = json.dumps({"city": "Zürich", "flights": [{"gate": n} for n in range(20)]})
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": "search", "arguments": '{"to":"Z\\u00fcrich"}'},
    }
    tools = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]
    record["messages"] = [record["messages"][0], *tools, *record["messages"] * 40]
    visit.start([record], "ann")
    page = visit.page
    expect(page.locator(".turn").first).to_be_in_viewport()
    expect(visit.choice("polite", "yes")).to_be_in_viewport()
    expect(page.locator("#save")).to_be_in_viewport()

    visit.answer(polite="yes", done="no")
    for judge in ("polite", "done"):
        if not visit.choice(judge, "yes").is_visible():
            visit.answer(**{judge: "no"})
        before = visit.choice(judge, "not_applicable").bounding_box()
        visit.answer(**{judge: "not_applicable"})
        assert visit.choice(judge, "not_applicable").bounding_box() == before

    shown = page.inner_text("#transcript")
    assert '{\n  "to": "Zürich"\n}' in shown and '"gate": 19' not in shown
    page.click(".turn summary")
    assert '"gate": 19' in page.inner_text("#transcript") and fits(page)


def test_a_job_that_was_passed_on_can_be_taken_back(visit):
    visit.start(chats(1), "ann")
    visit.click("Pass on")
    visit.click("Take them back")
    visit.answer(polite="no", done="yes")
    visit.click("Save")
    assert visit.review.status()[0]["done"]["first"] == 1


def test_an_override_keeps_its_notes_and_renews_the_fidelity_page(visit):
    visit.start(chats(8), "eve")
    for name in ("ann", "cy"):
        reviewing.work(name, saying(lambda n: n % 4 == 0))
    sample = visit.review.report() and visit.review.status()[0]["sample"]
    page = visit.page

    def judges_ndr():
        visit.click("Fidelity")
        return re.search(r"small: polite\s+Judges.*?: (\d\.\d\d) \(", page.inner_text("main"), re.DOTALL)[1]

    assert judges_ndr() == "1.00"
    for name in ("Adjudications", "People", "Runs", "Samples", sample):
        visit.click(name)
        assert fits(page), name
    visit.click("c001")
    page.fill("[name='note.polite']", "Curt.")
    visit.answer(done="yes")
    page.click("#save")
    expect(page.get_by_text("A note is saved with its answer").first).to_be_visible()
    assert visit.labels("override") == []

    visit.answer(polite="no")
    token = visit.review.token("eve")
    visit.click("Override")
    visit.sign_in(token)
    visit.click("Override")
    assert "Curt." in visit.review.labels(kind="history")["note"]
    assert judges_ndr() == "0.67"
