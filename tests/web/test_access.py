import re
import socket
from datetime import timedelta

import pytest
import uvicorn
from fastapi.testclient import TestClient

from graph_engine.api.reviewing import Review
from graph_engine.cli import serve
from graph_engine.review import jobs, people
from graph_engine.web import oversight, session, work
from graph_engine.web.app import make_app
from tests.support import reviewing
from tests.support.measuring import chat, verdict
from tests.support.reviewing import REASON, TEAM, chats, hire, judge_run, saying

EVERYONE, WORKERS, SIGHTED = set(TEAM), {"ann", "bob", "cy", "eve"}, {"eve", "vi"}
ALLOWED = {
    ("GET", "/"): EVERYONE,
    ("GET", "/job"): WORKERS,
    ("POST", "/job"): WORKERS,
    ("POST", "/job/pass"): WORKERS,
    ("POST", "/job/take-back"): WORKERS,
    ("GET", "/job/last"): WORKERS,
    ("POST", "/job/last"): WORKERS,
    ("GET", "/samples"): SIGHTED,
    ("GET", "/samples/{reference}"): SIGHTED,
    ("GET", "/samples/{reference}/item"): SIGHTED,
    ("POST", "/samples/{reference}/item"): {"eve"},
    ("GET", "/adjudications"): SIGHTED,
    ("GET", "/people"): SIGHTED,
    ("GET", "/fidelity"): SIGHTED,
    ("GET", "/runs"): SIGHTED,
    ("GET", "/runs/{run}"): SIGHTED,
    ("POST", "/sign-out"): EVERYONE,
}
YES = {"answer.polite": "yes", "answer.done": "yes"}


class Site:
    def __init__(self, review):
        self.review, self.tokens = review, hire(review)
        self.client = TestClient(make_app(), base_url="http://localhost", follow_redirects=False)

    def be(self, name):
        self.client.cookies.clear()
        assert self.client.post("/sign-in", data={"token": self.tokens[name]}).status_code == 303
        self.key = field(self.client.get("/people" if name == "vi" else "/job").text, "key")
        return self.client

    def answer(self, **changes):
        job = field(self.client.get("/job").text, "job")
        return self.client.post("/job", data={"key": self.key, "job": job, **YES, **changes})


def field(html, name):
    return re.search(f'name="{name}" value="(\\w+)"', html)[1]


def without_secrets(html):
    return re.sub(r'value="[0-9a-f]{24,}"|\d+ done', "", html)


@pytest.fixture
def site(project):
    judge_run(chats(4))
    with Review() as review:
        site = Site(review)
        with site.client:
            review.sample(audit_agreements=1, audit_disagreements=1)
            yield site


def finish():
    for name in ("ann", "bob", "cy"):
        reviewing.work(name, saying(lambda n: False))


def test_names_in_errors_and_warnings_are_set_as_code_and_stay_text(site):
    site.review.revoke("cy")
    client = site.be("vi")
    error = client.get("/samples/latest/item", params={"conversation": "<b>x"}).text
    warned = client.get("/samples").text
    assert "has no conversation <code>&lt;b&gt;x</code>" in error
    assert "<code>review add NAME --role auditor</code>" in warned
    assert "`" not in error + warned


def test_the_table_of_roles_covers_every_route(site):
    routes = [route for module in (oversight, session, work) for route in module.router.routes]
    found = {(method, route.path) for route in routes for method in route.methods}
    assert found == {*ALLOWED, ("GET", "/sign-in"), ("POST", "/sign-in")}
    assert [site.client.get(path).status_code for path in ("/docs", "/openapi.json")] == [404, 404]


@pytest.mark.parametrize("name", [*TEAM, None])
def test_every_route_admits_only_its_roles(site, name):
    finish()
    client = site.be(name) if name else site.client
    for (method, path), names in ALLOWED.items():
        address = path.format(reference="latest", run="latest") + "?conversation=c000"
        form = {"key": site.key if name else "", **YES} if method == "POST" else None
        response = client.request(method, address, data=form)
        if name is None:
            assert response.headers["location"] == "/sign-in", path
        elif name in names and path == "/job/last":
            assert response.status_code in (200, 409), path
        elif name in names:
            assert response.status_code in ((200, 303) if method == "GET" else (303, 409)), path
        else:
            assert response.status_code == 403, path
        # The last job of bob was an escalation, which showed him the reason.
        if name not in SIGHTED and (name, path) != ("bob", "/job/last"):
            assert REASON not in response.text and "c000" not in response.text, path


def test_a_blind_page_is_the_same_whatever_the_verdict_the_stratum_or_the_kind_of_job(project, monkeypatch):

    pages, ends = set(), set()
    for n, holds in enumerate((True, False)):
        monkeypatch.setattr(reviewing, "_judge", lambda body, holds=holds: verdict(holds, REASON))
        monkeypatch.setenv("GRAPH_ENGINE_STORE", f"{n}.db")
        judge_run(
            [chat(f"c{n}{m}", "Hello", region=f"r{n}{m}", started_at=f"2026-0{n + 1}-01") for m in range(2)]
        )
        with Review() as review:
            site = Site(review)
            review.sample(stratify=["state", "region"], audit_agreements=1, audit_disagreements=1)
            with site.client:
                pages.add(without_secrets(site.be("ann").get("/job").text))
                sent = site.answer()
                ends.add((sent.status_code, sent.text, str(sent.headers)))
                pages.add(without_secrets(site.client.get("/job").text))
                audit = without_secrets(site.be("cy").get("/job").text)
                pages.add(audit.replace(">cy<", ">ann<").replace("auditor", "reviewer"))
    assert len(pages) == len(ends) == 1 and "Is it polite?" in pages.pop()


def test_a_golden_job_looks_and_ends_like_any_other(site, monkeypatch):
    site.tokens["al"] = site.review.add("al")
    finish()
    site.review.renew()
    judge_run(chats(2, prefix="d"))
    site.review.sample()
    seen = set()
    for luck in (0.0, 0.9):
        monkeypatch.setattr(jobs._CHANCE, "random", lambda luck=luck: luck)
        page = without_secrets(site.be("al").get("/job").text).replace(", not-polite", "")
        seen.add((page, str(site.answer().headers)))
    [al] = (one for one in site.review.people() if one["name"] == "al")
    assert len(seen) == 1 and (al["jobs"], al["golden_jobs"]) == (2, 1)


def test_an_item_is_hidden_even_from_an_expert_until_its_escalation_is_settled(site):
    for name in ("ann", "cy"):
        reviewing.work(name, saying(lambda n: False))
    assert "still under review" in site.be("eve").get("/samples/latest/item?conversation=c000").text
    assert "c000" not in site.client.get("/samples/latest").text


@pytest.mark.parametrize(
    "headers", [{"origin": "http://localhost:1"}, {"origin": "null"}, {"sec-fetch-site": "same-site"}]
)
def test_a_form_from_another_site_is_refused(site, headers):
    assert (
        site.client.post("/sign-in", data={"token": site.tokens["ann"]}, headers=headers).status_code == 403
    )
    site.be("ann").headers.update(headers)
    assert site.answer().status_code == 403
    assert site.review.labels(kind="history").is_empty()


def test_a_form_needs_its_own_key_its_own_job_and_every_answer(site):
    theirs = field(site.be("bob").get("/job").text, "job")
    their_key = site.key
    site.be("ann")
    wrong = [{"key": ""}, {"key": their_key}, {"job": theirs}, {"answer.done": "maybe"}]
    assert [site.answer(**change).status_code for change in wrong] == [403, 403, 409, 400]
    assert site.review.labels(kind="history").is_empty()


def test_a_revoked_or_replaced_token_stops_working_at_once(site):
    for name, end in (("ann", site.review.revoke), ("cy", site.review.token)):
        client = site.be(name)
        end(name)
        assert client.get("/job").headers["location"] == "/sign-in"
        refused = client.post("/sign-in", data={"token": site.tokens[name]})
        assert refused.status_code == 401 and site.tokens[name] not in refused.text


def test_the_cookie_is_not_the_token_and_its_session_expires(site, monkeypatch):
    [(name, secret)] = site.be("ann").cookies.items()
    assert site.client.post("/sign-in", data={"token": secret}).status_code == 401
    assert site.client.get("/job", headers={"cookie": f"{name}={site.tokens['ann']}"}).status_code == 303
    monkeypatch.setattr(people, "SESSION", timedelta(0))
    site.client.post("/sign-in", data={"token": site.tokens["ann"]})
    assert site.client.get("/job").headers["location"] == "/sign-in"


def test_signing_in_leads_only_to_the_apps_own_pages(site):
    form = {"token": site.tokens["ann"], "back": "//other.test/job"}
    sent = site.client.post("/sign-in", data=form, headers={"x-forwarded-prefix": "//other.test"})
    assert sent.headers["location"] == "/"


def test_an_override_with_a_note_on_an_unanswered_question_is_refused_whole(site):
    finish()
    client, form = site.be("eve"), {"answer.done": "no", "note.polite": "Curt."}
    sent = client.post("/samples/latest/item?conversation=c000", data=form | {"key": site.key})
    assert sent.status_code == 400 and site.review.status()[0]["done"]["override"] == 0


def test_the_cookie_is_kept_from_scripts_and_other_sites(site):
    cookie = site.client.post("/sign-in", data={"token": site.tokens["ann"]}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie


def test_it_answers_only_to_the_names_that_it_was_given(site):
    names = {"other.test": 400, "localhost.other.test": 400, "review.test:443": 200, "[::1]:8400": 200}
    with TestClient(make_app(hosts=["Review.test"])) as client:
        assert {name: client.get("/sign-in", headers={"host": name}).status_code for name in names} == names


def test_serve_listens_on_loopback_and_warns_of_any_other_address(site, cli, monkeypatch):
    asked, create = [], socket.create_server
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    monkeypatch.setattr(
        socket, "create_server", lambda at, family: asked.append(at[0]) or create(("127.0.0.1", 0))
    )
    usual, wide = cli("serve"), cli("serve", "--host", "0.0.0.0")
    assert asked == ["127.0.0.1", "0.0.0.0"]
    assert "warning" not in usual.stderr and "unencrypted" in wide.stderr


def test_serve_names_a_busy_port_and_a_missing_extra(site, cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--port", taken.getsockname()[1]).stderr
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    assert "`web` extra" in cli("serve").stderr
