"""Splitting Markdown and plain text into sections that stand alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from context_store.evidence import Kind
from context_store.reading.pieces import WHOLE_CHARACTERS, ParsedDocument, Piece, cut, titled

_LONGEST_HEADING = 200
_STEP = re.compile(r"^[ \t*]*(?:step\s*\d+|\d+[.)](?!\d))", re.IGNORECASE | re.MULTILINE)
_QUESTION = re.compile(
    r"^(?=[*_]*Q(?:uestion)?[*_]*[:.])|(?<=\n\n)(?=(?![*_]*A(?:nswer)?[*_]*:).{1,200}[?\uff1f][*_ ]*$)",
    re.MULTILINE,
)
_TABLE_HEADER = re.compile(r"^.*\|.*\n[ |:]*-[ |:-]*\n", re.MULTILINE)
_parser = MarkdownIt().disable(["inline", "html_block"])


def read_prose(text: str, kind: Kind) -> ParsedDocument:
    pieces = [piece for section in _sections(text) for piece in _split(section, kind)]
    return ParsedDocument(pieces, text.strip("\n"))


def _sections(text: str) -> Iterator[Piece]:
    lines = text.split("\n")
    above: dict[int, str] = {}
    headings = [(0, 0, 0, ""), *_headings(text), (len(lines), len(lines), 0, "")]
    for (start, body_start, level, name), (end, _, next_level, _) in pairwise(headings):
        above = {outer: title for outer, title in above.items() if outer < level}
        body = "\n".join(lines[body_start:end])
        if body.strip():
            yield Piece(body_start + 1, titled(*above.values(), name), body)
        elif name and next_level <= level:
            # With nothing under it, a heading is itself the fact.
            yield Piece(start + 1, titled(*above.values()), name)
        above[level] = name


def _headings(text: str) -> Iterator[tuple[int, int, int, str]]:
    """The first line, the line after, the level and the words of each heading."""
    front_matter_end = text.count("\n", 0, text.find("\n---", 3) + 1) if text.startswith("---\n") else 0
    for opening, content in pairwise(_parser.parse(text)):
        if opening.type == "heading_open" and opening.level == 0 and opening.map:
            start, end = opening.map
            is_short = len(content.content) <= _LONGEST_HEADING and "\n" not in content.content
            if is_short and end - 1 != (front_matter_end or None):
                yield start, end, int(opening.tag[1]), content.content


def _split(section: Piece, kind: Kind) -> Iterator[Piece]:
    line = section.line or 1
    for unit in _QUESTION.split(section.text) if kind == "faq" else [section.text]:
        header = ""
        for part in _parts(unit):
            if text := part.strip():
                blank_lines = part[: part.index(text[0])].count("\n")
                # Rows mean nothing without the names of their columns.
                continues_table = "|" in text.partition("\n")[0] and not _TABLE_HEADER.match(text)
                yield Piece(line + blank_lines, section.title, header + text if continues_table else text)
                header = [header, *_TABLE_HEADER.findall(part)][-1]
            line += part.count("\n")


def _parts(text: str) -> Iterator[str]:
    """Parts that join to give the text. Numbered steps stay together, with the words that introduce them."""
    done = 0
    for start, end in _procedures(text):
        if start >= done and end - start <= WHOLE_CHARACTERS:
            *before, introduction = cut(text[done:start])
            yield from before
            yield introduction + text[start:end]
            done = end
    yield from cut(text[done:])


def _procedures(text: str) -> Iterator[tuple[int, int]]:
    """Where each list of numbered steps starts and ends."""
    steps = list(_STEP.finditer(text))
    if len(steps) > 1 and len(text) <= WHOLE_CHARACTERS:
        yield 0, len(text)
        return
    firsts = [n for n, step in enumerate(steps) if n == 0 or re.findall(r"\d+", step[0]) == ["1"]]
    for first, following in pairwise([*firsts, len(steps)]):
        if following - first > 1:
            gap = text.find("\n\n", steps[following - 1].end())
            yield steps[first].start(), len(text) if gap < 0 else gap
