import pytest

from graph_engine.batches.ledger import Ledger
from tests.support.batch_server import PROVIDERS, BatchServer
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, write, write_conversations
from tests.support.server import Reply

A_CALL = 0.04
"""400 tokens of reply at the price below. A request is allowed $0.05."""


class Killed(BaseException):
    pass


def billed(body):
    return Reply(content=as_marked(body), usage={"prompt_tokens": 1000, "completion_tokens": 400})


def command(cli, server, name="c"):
    write("graph-engine.yaml", f"provider: {server.provider}\nprice: {{input: 0, output: 100}}")
    conversations = write_conversations(f"{name}.jsonl", [chat(f"{n}", f"{name} {n}") for n in range(5)])
    words = ["run", write("g.yaml", POLITE_AND_DONE), conversations, *server.flags, "--batch", "--json"]
    return lambda limit: cli(*words, "--max-cost", limit)


def repeated(run, server, limit):
    for _ in range(12):
        if (finished := run(limit)).status != 4:
            break
        run(limit)  # Looking in on a round costs nothing.
        server.finish()
    return finished


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_budget_in_dollars_holds_over_all_rounds_until_it_is_raised(cli, provider):
    with BatchServer(provider, billed) as server:
        run = command(cli, server)
        stopped = repeated(run, server, 0.205)
        assert stopped.status == 2 and "have cost $0.16" in stopped.stdout + stopped.stderr
        assert run(0.205).status == 2 and len(server.billed) == 4
        assert run(0.6).data["cost_so_far"] == pytest.approx(4 * A_CALL)
        finished = repeated(run, server, 0.6)
    assert finished.status == 0 and len(server.billed) == 10
    assert "all rounds of this batch cost $0.40" in finished.stderr
    assert "all rounds" not in run(0.6).stderr


def test_invalid_replies_count_against_the_budget(cli):
    with BatchServer("anthropic", lambda body: Reply(content="maybe", usage=billed(body).usage)) as server:
        assert repeated(command(cli, server), server, 0.11).status == 2
    assert len(server.billed) == 2


def test_a_reply_that_reports_no_tokens_counts_at_its_allowance(cli):
    with BatchServer("openai", lambda body: Reply(content=as_marked(body), usage={})) as server:
        assert repeated(command(cli, server), server, 0.205).status == 2
    assert len(server.billed) == 4


def test_replies_that_cost_more_than_their_allowance_raise_it_for_later_rounds(cli):
    usage = {"prompt_tokens": 1000, "completion_tokens": 5000}
    with BatchServer("openai", lambda body: Reply(content=as_marked(body), usage=usage)) as server:
        run = command(cli, server)
        run(0.06)
        server.finish()
        assert repeated(run, server, 1.2).status == run(1.2).status == 2
    assert len(server.billed) == 2


def test_a_round_that_is_killed_after_storing_its_answers_still_counts_them(cli, monkeypatch):
    def killed(*_):
        raise Killed

    with BatchServer("openai", billed) as server:
        run = command(cli, server)
        run(0.205)
        server.finish()
        with monkeypatch.context() as patched, pytest.raises(Killed):
            patched.setattr(Ledger, "commit", killed)
            run(0.205)
        assert repeated(run, server, 0.205).status == 2
    assert len(server.billed) * A_CALL <= 0.205


def test_jobs_that_share_a_folder_have_a_budget_each(cli):
    with BatchServer("openai", billed) as server:
        one, other = command(cli, server, "one"), command(cli, server, "other")
        assert repeated(one, server, 0.205).status == 2
        assert repeated(other, server, 1).status == 0
        assert one(0.205).status == 2
    assert len(server.billed) == 14
