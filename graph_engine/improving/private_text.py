"""Keeping the words and details of conversations out of a guideline."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from graph_engine.conversations.transcript import Role
from graph_engine.conversations.values import as_text
from graph_engine.improving.labelled import Labelled
from graph_engine.text.masking import mask

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[.,]\d+)*")
_SENTENCE = re.compile(
    r"""
    .+?(?:(?<!\d)[.!?]+["'”’)]*\s+ | (?<=\d{3})[.!?]\s+ | [。！？]\s*
        | \n\s*\n | \n(?=\s*(?:[-*•]|\d+[.)])\s) | \Z)
    """,
    re.DOTALL | re.VERBOSE,
)
_QUOTED = re.compile(r"[\"“«「](.+?)[\"”»」]|(?<!\w)['‘](.+?)['’](?!\w)", re.DOTALL)
_MID_SENTENCE = re.compile(r"(?:[^\W\d][,’']?[ \t]+|\":\s*\"|\()(?=([^\W\d_]+))")
_INTRODUCED = re.compile(
    r"\b(?:my|first|last|full|customer)[ _]?name(?:\sis|['’]s|\"?:)\s*\"?([^\W\d_]+)(?:\ ([^\W\d_]+))?",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(r"([^\W\d_]+)['’]s\b")

_COPIED = 6
"""This many words in a row are a copy."""
_COPIED_FROM_CUSTOMER = 5
_SHORTEST_QUOTE = 3

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    """In scripts without spaces, a character counts as a word."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def sentences_of(text: str) -> list[str]:
    """Each with the space after it. An item of a list is one too."""
    return _SENTENCE.findall(text)


class PrivateText:
    """All that these conversations hold, less what is in `public` or in the business's procedures."""

    def __init__(self, labelled: Sequence[Labelled], public: str) -> None:
        passages = {
            passage for one in labelled if one.input.evidence for passage in one.input.evidence.passages
        }
        self._published = "\n".join([public, *sorted(p.text for p in passages if p.kind == "procedures")])
        self._public = words_of(self._published)
        texts = [*_texts(labelled), *(p.text for p in passages if p.kind != "procedures")]
        said = [
            words_of(t.text) for one in labelled for _, t in one.input.conversation.said_by(Role.CUSTOMER)
        ]
        self._runs = {run for text in texts for run in _runs(words_of(text), _COPIED)}
        self._runs |= {run for words in said for run in _runs(words, _COPIED_FROM_CUSTOMER)}
        self._runs |= {words for words in said if _SHORTEST_QUOTE < len(words) < _COPIED_FROM_CUSTOMER}
        self._said = "\n".join(map(_spaced, said))
        # A labeller's phrases are welcome in a guideline, but a note can name a customer.
        whole = "\n".join([*texts, *(f"{one.id}\n{one.note or ''}" for one in labelled)])
        self._words = set(words_of(whole)) - set(self._public)
        self._details = self._words & {*filter(_is_number, self._words), *_names(whole)}

    def removed_from(self, guideline: str) -> tuple[str, int]:
        """The guideline without the sentences that hold any of it, and how many those were."""
        sentences = sentences_of("".join(c for c in guideline if c.isprintable() or c.isspace()))
        kept: list[str] = []
        before: Words = ()
        for sentence in sentences:
            words = words_of(sentence)
            if not (self._copies(before, words) or self._quotes(sentence) or self._has_detail(sentence)):
                kept.append(sentence)
                before = (*before, *words)[1 - _COPIED :]
        return "".join(kept).strip(), len(sentences) - len(kept)

    def _copies(self, before: Words, words: Words) -> bool:
        """A copy may begin in the sentences `before`."""
        lengths = range(_SHORTEST_QUOTE + 1, _COPIED + 1)
        runs = (run for length in lengths for run in _runs((*before, *words), length))
        return any(run in self._runs and not self._is_public(run) for run in runs)

    def _quotes(self, sentence: str) -> bool:
        quotes = (words_of(double or single) for double, single in _QUOTED.findall(sentence))
        return any(
            len(quote) >= _SHORTEST_QUOTE and _spaced(quote) in self._said and not self._is_public(quote)
            for quote in quotes
        )

    def _has_detail(self, sentence: str) -> bool:
        named = {word.casefold() for word in _written_as_names(sentence)}
        held = self._details.intersection(words_of(sentence)) or named & self._words
        return bool(held) or mask(sentence, self._published) != sentence

    def _is_public(self, run: Words) -> bool:
        return _spaced(run) in _spaced(self._public)


def _texts(labelled: Sequence[Labelled]) -> Iterator[str]:
    for conversation in (one.input.conversation for one in labelled):
        yield from map(as_text, conversation.metadata.values())
        for turn in conversation.turns:
            yield turn.text
            yield from (call.arguments for call in turn.tool_calls)
            yield from (attachment.name for attachment in turn.attachments)


def _runs(words: Words, length: int) -> Iterator[Words]:
    return (words[start : start + length] for start in range(len(words) - length + 1))


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "


def _is_number(word: str) -> bool:
    """A short or round number, such as 24 or 100, tells nothing of anyone."""
    return any(map(str.isdigit, word)) and not re.fullmatch(r"\d\d?0?|\d(?:st|nd|rd|th)", word)


def _names(text: str) -> Iterator[str]:
    """Words that are written as names and never in lower case, and those that are given as a name."""
    ordinary = {word for word in re.findall(r"(?<![\w@.])[^\W\d_]+(?![\w@]|\.\w)", text) if word.islower()}
    yield from {word.casefold() for word in _written_as_names(text)} - ordinary
    yield from (word.casefold() for name in _INTRODUCED.findall(text) for word in name if word)


def _written_as_names(text: str) -> Iterator[str]:
    found = (*_MID_SENTENCE.findall(text), *_POSSESSIVE.findall(text))
    return (word for word in found if word.istitle() and word[1:])
