"""A diff as a comment for a pull request, in GitHub's Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from graph_engine.diffing.diff import Diff
from graph_engine.report import diff_notes as notes
from graph_engine.report import diff_opening, ndr_changes
from graph_engine.report.gate_notes import CASE_HEADER, case_rows, gate_rows
from graph_engine.report.text import printable

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
# Mentions, references, emoji and bare links are found after escapes are read: only code is left alone.
_LIVE = re.compile(r"@|#\w|://|www\.|:\w+:", re.IGNORECASE)
_MOST_ROWS = 40


def diff_markdown(diff: Diff) -> str:
    sections = (_summary, _rates, _fidelity, _flips, _meaning, _slices, _footer)
    return "\n\n".join(block for section in sections for block in section(diff))


def plain(value: object) -> str:
    """Text that stays text, on one line, in a paragraph or a table."""
    words = printable(value).split()
    return " ".join(_code(word) if _LIVE.search(word) else _MARKUP.sub(r"\\\g<0>", word) for word in words)


def _code(word: str) -> str:
    # Neither a backtick nor a bar can be escaped in code both inside and outside a table.
    pieces = re.split(r"([`|\\]+)", word)
    return "".join(_MARKUP.sub(r"\\\g<0>", p) if n % 2 else p and f"`{p}`" for n, p in enumerate(pieces))


def _prose(sentence: object) -> str:
    """One of our sentences, in which backticks mark names."""
    pieces = re.split(r"(`[\w ,():.-]+`)", str(sentence))
    spaced = (" " * p.startswith(" ") + plain(p) + " " * (p.endswith(" ") and p != " ") for p in pieces)
    return "".join(p if n % 2 else safe for n, (p, safe) in enumerate(zip(pieces, spaced, strict=True)))


def _table(
    header: Sequence[str], rows: Iterable[Sequence[str]], cell: Callable[[object], str] = _prose
) -> Iterator[str]:
    if body := list(rows):
        lines = [map(plain, header), ["---"] * len(header), *(map(cell, row) for row in body[:_MOST_ROWS])]
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if len(body) > _MOST_ROWS:
        yield f"And {len(body) - _MOST_ROWS:,} more."


def _summary(diff: Diff) -> Iterator[str]:
    yield f"### {plain(notes.title(diff))}"
    if diff.pairing:
        yield " ".join(map(_prose, [*diff_opening.unread(diff), *diff_opening.answer(diff)]))
        yield " ".join(map(_prose, diff_opening.trust(diff)))
    yield from map(_prose, notes.population(diff))
    yield from _table(["gate", ""], gate_rows(diff))
    yield from _table(CASE_HEADER, case_rows(diff), plain)
    yield from (
        f"> **Warning:** {_prose('; '.join(one.splitlines()))}" for one in diff_opening.other_warnings(diff)
    )


def _rates(diff: Diff) -> Iterator[str]:
    if diff.rates:
        yield from _table(notes.RATE_HEADER, notes.rate_rows(diff))
        yield " ".join(["Changes are in percentage points.", *map(_prose, notes.rate_notes(diff))])


def _fidelity(diff: Diff) -> Iterator[str]:
    if diff.fidelity is not None:
        yield f"#### {ndr_changes.TITLE}"
        yield f"The net detection rate {ndr_changes.summary(diff)}."
        yield from _table(ndr_changes.HEADER, ndr_changes.rows(diff))
        yield from _table(ndr_changes.MOVED_HEADER, ndr_changes.moved_rows(diff))


def _flips(diff: Diff) -> Iterator[str]:
    if diff.changed is not None:
        yield f"#### {notes.changed(diff)}"
        yield from _table(notes.MOVE_HEADER, map(notes.move_row, diff.transitions))
        yield from _table(["cause", "count", "why"], notes.cause_rows(diff))


def _meaning(diff: Diff) -> Iterator[str]:
    yield "#### The metric"
    yield _prose(notes.meaning(diff))
    if diff.edits:
        yield "\n".join(f"- {_prose(edit)}" for edit in diff.edits)
    if diff.witness and not diff.flips:
        yield plain(notes.witness(diff))
        yield from _table(["", "old", "new"], diff.consequences)


def _slices(diff: Diff) -> Iterator[str]:
    if diff.splits:
        yield f"#### By {plain(', '.join(diff.slices[0].values))}"
        yield from _table(notes.SPLIT_HEADER, notes.split_rows(diff))
        for rate in diff.splits:
            yield from _table([f"most of {rate}", *notes.SLICE_HEADER[1:]], notes.slice_rows(diff, rate))
        if any(part.small for part in diff.slices):
            yield plain(notes.SMALL)


def _footer(diff: Diff) -> Iterator[str]:
    yield from map(_prose, notes.spending(diff))
