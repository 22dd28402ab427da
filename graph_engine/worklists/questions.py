"""What a customer asked, apart from who asked it, and the words that say what it is about."""

import re
from dataclasses import dataclass

from context_store.search import terms
from graph_engine.text import cues
from graph_engine.text.english import FUNCTION_WORDS, VAGUE_WORDS, sentences
from graph_engine.text.masking import mask

_FRAMING = "find learn whether customer business shop offer available sell buy purchase stock carry use come"
_EMPTY = frozenset(terms(" ".join([*FUNCTION_WORDS, *VAGUE_WORDS, _FRAMING])))
_WORD = re.compile(r"[^\W_]+")
_THE_STORE = re.compile(r"\b(?:the|your) store\b", re.IGNORECASE)
_ASKED = re.compile(r"[?？؟]")
_ABOUT_SELF = re.compile(r"^\W*(?:hi|hello|hey|this is|it's|i am|i'm|my name|i live)\b", re.IGNORECASE)
_CLAUSE = re.compile(r"[,;:]\s+|\s-\s|\s(?:and|but|so)\s")
_PARTICULAR = re.compile(
    r"(?<=[\w,] )[a-z]?[A-ZÀ-ÞА-Я]\w+|\w*\d\w*|(?<=\b(?:to|in|on) )\w+(?=\s*(?:[?.,!]|$))"
)
_SOUGHT = re.compile(r"\b(?:where|when|who|why)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    text: str
    words: dict[str, str]
    """The words that say what it is about, by their stems."""
    particulars: frozenset[str]
    """The stems of names, places and figures, for which no other word can stand."""
    sought: frozenset[str]
    """Where, when, who or why."""


def parse_question(text: str) -> Question:
    said = _WORD.findall(_THE_STORE.sub("", text))
    found = {term: word.lower() for word in said for term in terms(word)}
    # A search also goes by a word's first letters, which Austria shares with Australia.
    words = {term: word for term, word in found.items() if term not in _EMPTY and not term.endswith("*")}
    particulars = frozenset(terms(" ".join(_PARTICULAR.findall(text)))).intersection(words)
    return Question(text, words, particulars, frozenset(map(str.lower, _SOUGHT.findall(text))))


def question_alone(ask: str) -> str:
    """An ask without the greeting, introduction and story around it. One that asks nothing is kept whole."""
    # Splitting drops asterisks as markup, which would turn 10*15 into 1015.
    said = sentences(re.sub(r"(?<=\d)( ?)\*(?= ?\d)", r"\1×", ask))
    asking = [n for n, sentence in enumerate(said) if _asks(sentence)]
    if not asking:
        return " ".join(ask.split())
    kept = [_from_its_question(said[n]) for n in asking]
    # "Is it waterproof?" means nothing without the sentence before it.
    depends = cues.REFERS_BACK.search(kept[0]) and len(parse_question(kept[0]).words) < 2
    if asking[0] and depends and not _personal(before := said[asking[0] - 1]):
        kept.insert(0, before)
    return " ".join(" ".join(kept).split())


def _asks(sentence: str) -> bool:
    return any(cue.search(sentence) for cue in (_ASKED, cues.QUESTION, cues.REQUEST))


def _personal(text: str) -> bool:
    return bool(_ABOUT_SELF.search(text)) or mask(text, catalogue=()) != text


def _from_its_question(sentence: str) -> str:
    for gap in _CLAUSE.finditer(sentence):
        before, rest = sentence[: gap.start()], sentence[gap.end() :]
        if _asks(before):
            break
        if (cues.QUESTION.match(rest) or cues.REQUEST.match(rest.lower())) and _personal(before):
            return rest[0].upper() + rest[1:]
    return sentence
