"""What the rounds of one job have cost. Jobs can share a folder, so each is counted apart."""

import hashlib
from collections.abc import Iterable, Mapping

from graph_engine.batches.ledger import Ledger
from graph_engine.batches.result_files import ResultLine
from graph_engine.models.prices import Pricer
from graph_engine.models.settings import EndpointSettings
from graph_engine.models.usage import CallFailed


def job_key(parts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(f"{part}\n".encode())
    return digest.hexdigest()[:16]


def price_new_results(ledger: Ledger, job: str, models: Mapping[str, EndpointSettings]) -> None:
    """Every reply is billed, also one that is invalid or answers a request again."""
    pricers = {identity: Pricer(model, batch=True) for identity, model in models.items()}
    for identity, line in ledger.unpriced(job):
        ledger.note_paid(job, line, _cost(line, models[identity], pricers[identity]))


def _cost(line: ResultLine, model: EndpointSettings, pricer: Pricer) -> float | None:
    try:
        return pricer.read(line.completion(model)).cost
    except CallFailed:
        return None if line.oversized else 0
