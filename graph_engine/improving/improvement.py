"""What came of trying to improve a judge."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from difflib import ndiff
from pathlib import Path
from typing import Any

from graph_engine.improving.doubts import DoubtfulLabel
from graph_engine.improving.private_text import sentences_of
from graph_engine.improving.search import Tried
from graph_engine.judging.calls import Calls
from graph_engine.models.usage import Usage
from graph_engine.planning.dry_run_model import Need
from graph_engine.results.ndr_change import NdrChange


@dataclass(frozen=True)
class Improvement:
    name: str
    """What the run's graph calls the judge."""
    written: Path | None
    """The new version's file. None unless it scored higher on the test part."""
    judge: str | None
    """Its `name@version`."""
    graph_lines: Sequence[str]
    test: NdrChange
    """On the test part. Where no rewrite was tested, both sides are the old version."""
    real: bool
    """Whether the whole interval of the gain is above zero."""
    old_guideline: str
    new_guideline: str | None
    """The rewrite that was tested, if any."""
    parts: Mapping[str, Sequence[str]]
    """The ids in `learn`, `choose` and `test`."""
    old_choose_ndr: float
    tried: Sequence[Tried]
    doubtful_labels: Sequence[DoubtfulLabel]
    estimate: Need
    calls: Calls
    usage: Usage
    warnings: Sequence[str]

    @property
    def diff(self) -> list[str]:
        """The sentences of the two guidelines, after `- `, `+ ` or two spaces. Empty unless written."""
        if not (self.written and self.new_guideline):
            return []
        lines = ndiff(_sentences(self.old_guideline), _sentences(self.new_guideline))
        return [line for line in lines if not line.startswith("?")]

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "written": self.written and str(self.written),
            "judge": self.judge,
            "graph_lines": list(self.graph_lines),
            "diff": self.diff,
            "test": self.test.to_dict() | {"used": self.new_guideline is not None, "real": self.real},
            "parts": {part: list(ids) for part, ids in self.parts.items()},
            "old_choose_ndr": self.old_choose_ndr,
            "rewrites": list(map(_rewrite, self.tried)),
            "doubtful_labels": list(map(asdict, self.doubtful_labels)),
            "estimate": self.estimate.to_dict(),
            "calls": asdict(self.calls),
            "usage": asdict(self.usage),
            "warnings": list(self.warnings),
        }


def _rewrite(tried: Tried) -> dict[str, Any]:
    own = tried.rewrite
    texts = {"guideline": own.guideline or None, "fault": own.fault or None}
    return {"round": tried.round, "choose_ndr": tried.ndr, **texts, "sentences_removed": own.removed}


def _sentences(text: str) -> list[str]:
    return [" ".join(sentence.split()) for sentence in sentences_of(text) if sentence.strip()]
