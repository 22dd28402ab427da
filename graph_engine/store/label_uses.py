"""What `improve` has used each labelled conversation for.

The records are filed with a transcript's answers, so `forget` and `runs delete` remove them too.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from sqlalchemy import select

from graph_engine.definitions.judge import Judge
from graph_engine.fingerprint import fingerprint
from graph_engine.store.answers import AnswerCache
from graph_engine.store.database import Store, in_pages
from graph_engine.store.schema import answers

Part = Literal["learn", "choose", "test"]


@dataclass(frozen=True)
class LabelUse:
    """Of one transcript, for all the versions of a judge that ask this question."""

    cache: AnswerCache
    question: str

    def part(self, attempt: str) -> Part | None:
        """A conversation that has tested another attempt can only be learnt from."""
        if tested := self.cache.get(self._key("tested")):
            return "test" if tested["attempt"] == attempt else "learn"
        return next((part for part in get_args(Part) if self.cache.get(self._key(part))), None)

    def tested(self) -> tuple[str, str] | None:
        """The attempt that it has tested, and that attempt's guideline."""
        tested = self.cache.get(self._key("tested"))
        return (tested["attempt"], tested["guideline"]) if tested else None

    def note_part(self, part: Part) -> None:
        self.cache.put(self._key(part), {"part": part})

    def note_tested(self, attempt: str, guideline: str) -> None:
        self.cache.put(self._key("tested"), {"attempt": attempt, "guideline": guideline})

    def note_taught(self, judge: Judge) -> None:
        self.cache.put(_taught_key(judge), {"taught": judge.name})

    def _key(self, use: str) -> str:
        return fingerprint("label use", [self.question, use])


def count_taught(store: Store, judges: Mapping[str, Judge], transcripts: Collection[str]) -> Counter[str]:
    """For each judge, how many of these transcripts its guideline was learnt from or chosen by."""
    keys = {name: _taught_key(judge) for name, judge in judges.items()}
    query = select(answers.c.key).where(answers.c.key.in_(keys.values()))
    queries = (query.where(answers.c.transcript.in_(page)) for page in in_pages(transcripts))
    found = Counter(row.key for one in queries for row in store.rows(one))
    return Counter({name: found[key] for name, key in keys.items() if found[key]})


def _taught_key(judge: Judge) -> str:
    return fingerprint("taught", [judge.question, judge.guideline])
