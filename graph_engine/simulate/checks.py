"""What code can tell is wrong with a simulated user's message, before the agent gets it."""

import re
from collections.abc import Iterator

from graph_engine.simulate.model_user import LEAKABLE
from graph_engine.simulate.users import Action, Move, View, key_words, questions_in, script
from graph_engine.text.english import quote, subject, words

CHECKS = ("no_invented_id", "no_leaked_instructions", "no_dropped_intent")
"""The columns that the simulator's graph reads."""

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_CODE = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_FEWEST_DIGITS = 3
_COPIED_WORDS = 7
_LOOP = 3
_OUT_OF_PART = re.compile(
    r"next_intent|raised_intents|do_not_know|</?think|\"action\" ?:|\bas an ai\b"
    r"|\bmy (?:persona|intents?|facts)\b|\bsimulated (?:user|customer)\b",
    re.IGNORECASE,
)


def faults(move: Move, view: View) -> dict[str, str]:
    """What is wrong, by the check that it fails."""
    found = (_invented(move.message, view), _leaked(move.message, view), _dropped(move, view))
    by_check = dict(zip(CHECKS, found, strict=True)) | {"no_loop": _looped(move, view)}
    return {check: fault for check, fault in by_check.items() if fault}


def invented_ids(message: str, known: str) -> list[str]:
    """Email addresses, and codes of three digits or more, that the known text does not have."""
    emails = {email.casefold() for email in _EMAIL.findall(known)}
    codes = {_bare(code) for code in _codes(known)} | set(re.findall(r"[0-9]+", known))
    return [
        *(email for email in _EMAIL.findall(message) if email.casefold() not in emails),
        *(code for code in _codes(message) if not _is_known(code, codes)),
    ]


def _codes(text: str) -> Iterator[str]:
    codes = _CODE.findall(_THOUSANDS.sub("", _EMAIL.sub(" ", text)))
    return (code for code in codes if sum(map(str.isdigit, code)) >= _FEWEST_DIGITS)


def _bare(code: str) -> str:
    return code.replace("-", "").casefold()


def _is_known(code: str, known: set[str]) -> bool:
    """A known number stays known when it is grouped another way, or joined to a word."""
    parts = [part for part in code.split("-") if not part.isalpha()]
    return _bare(code) in known or all(_bare(part) in known for part in parts)


def _invented(message: str, view: View) -> str:
    scenario = view.scenario
    known = [scenario.persona, *scenario.facts, *scenario.sayings, *(turn.text for turn in view.turns)]
    ids = invented_ids(message, "\n".join(known))
    return f"gave {', '.join(ids)}, which is not in its facts" if ids else ""


def _leaked(message: str, view: View) -> str:
    own = "\n".join(view.scenario.sayings)
    copied = _phrases(message) & _phrases(f"{LEAKABLE} {view.scenario.persona}") - _phrases(own)
    slips = [slip for slip in _OUT_OF_PART.findall(message) if slip not in own]
    return f"let its instructions show: {quote(message)}" if copied or slips else ""


def _phrases(text: str) -> set[tuple[str, ...]]:
    said = words(text)
    return {tuple(said[start : start + _COPIED_WORDS]) for start in range(len(said) - _COPIED_WORDS + 1)}


def _dropped(move: Move, view: View) -> str:
    """Only the plain case, with no word in common. Some scripts have no word breaks to tell it by."""
    intent = view.next_intent
    if move.action is not Action.NEXT_INTENT or not intent:
        return ""
    comparable = subject(intent.said) and move.message.isascii()
    unrelated = comparable and not key_words(f"{intent.goal} {intent.wording}") & key_words(move.message)
    return f"did not raise {quote(intent.goal)}" if unrelated or not move.message else ""


def _looped(move: Move, view: View) -> str:
    """A second "Yes" may be a second consent. Whether the agent asked can be told only in English."""
    again = move.action is not Action.NEXT_INTENT and view.sent[1 - _LOOP :] == [move.message] * (_LOOP - 1)
    if not again or script(view.scenario).count(move.message) >= _LOOP:
        return ""
    unasked = not questions_in(view.turns) and "".join(words(view.turns[-1].text)).isascii()
    return f"said {quote(move.message)} {_LOOP} times running, unasked" if unasked else ""
