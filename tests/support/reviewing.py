"""A stored run with chosen verdicts, and simulated people who work through its review jobs."""

from random import Random

import graph_engine
from graph_engine.api.storage import open_store
from graph_engine.review import jobs
from graph_engine.review.jobs import Reply
from graph_engine.review.people import find_person
from graph_engine.store.reviews.samples import Stage
from graph_engine.verdict import Verdict
from tests.support.measuring import POLITE_AND_DONE, as_marked, chat, verdict, write
from tests.support.server import ScriptedServer

REASON = "Only the judge says this."
TEAM = {
    "ann": ("reviewer", 1),
    "bob": ("reviewer", 2),
    "cy": ("auditor",),
    "eve": ("expert",),
    "vi": ("viewer",),
}


def _judge(body):
    return verdict(as_marked(body)["verdict"] == "yes", REASON)


def judge_run(records, graph=POLITE_AND_DONE, **options):
    with ScriptedServer(_judge, record=False) as server:
        path = write("graph.yaml", graph)
        return graph_engine.run(path, records, model="scripted", base_url=server.url, **options)


def chats(count, rude=lambda n: n % 4 == 0, prefix="c"):
    """The judge finds the chosen ones rude, and all of them done. Their texts repeat, to spare calls."""
    return [
        chat(
            f"{prefix}{n:03}",
            "Hello, not-polite" if rude(n) else "Hello",
            region="north" if n % 2 else "south",
        )
        for n in range(count)
    ]


def hire(review, team=TEAM):
    return {name: review.add(name, *role) for name, role in team.items()}


def person(store, name):
    with store.reading() as connection:
        return find_person(connection, name)


def replies(**said):
    return {judge: one if isinstance(one, Reply) else Reply(Verdict.of(one)) for judge, one in said.items()}


def work(name, decide, most=10_000, chance=None):
    """Answer jobs as `decide(job)` says until none is left. Returns the jobs."""
    done = []
    with open_store() as store:
        who = person(store, name)
        while len(done) < most and (job := jobs.next_job(store, who, chance or Random(len(done)))):
            jobs.submit(store, who, job.id, replies(**decide(job)))
            done.append(job)
    return done


def saying(rude):
    """Someone who finds these conversations rude, and all of them done."""
    return lambda job: {"polite": not rude(int(job.conversation[1:])), "done": True}


def stages(done):
    return {Stage(job.stage).value for job in done}
