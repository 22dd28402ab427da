"""Whether the agent said that something has been done, or will be with nothing more needed."""

import re
from collections.abc import Iterator

from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, no, yes
from graph_engine.judging.embedded.speech import Act, Sentence
from graph_engine.text import cues
from graph_engine.text.english import stem, words
from graph_engine.verdict import Judgment

_CLAUSE_BREAK = re.compile(r"[,;:] | - |—| (?:and|so|but|because|since) (?!\W?\d)", re.IGNORECASE)
_DONE = cues.cue(
    r"(?:i|we)(?:'ve| have)(?! (?:to|an?|the|your|no)\b)|(?:i|we) (?:\w+ )?(?:\w{2,}[^e]ed|sent|put|gave)",
    r"(?:has|have|\w+'s|\w+'ve) (?:\w+ )?been|(?:is|are|\w+'s) (?:being|now|all|on (?:its|the|their) way)",
    r"(?:i'm|i am|we're|we are) (?:\w+ )?\w+ing|(?:your|the) .{1,40} (?:is|was) (?:\w+ed|complete|done)\W*$",
)
_TO_COME = cues.cue(r"will|\w+'ll|going to|expect|your .{1,40} (?:goes|should (?:arrive|reach|appear|show))")
_PARTICIPLE = re.compile(r"(?:(?:have|also|and) )?(?:\w+ed|sent)\b", re.IGNORECASE)
_NEGATED = cues.cue(
    r"no(?! (?:problem|worries|extra))|not|never|\w+n't|cannot|unable|non|failed|declined|denied"
)
_HEDGED = cues.cue(
    r"can|could|may|might|would|whether|eligible|qualif\w+|entitled|possible|tried|try|offer(?:ing)?|need to",
    r"usually|normally|typically|generally|always|policy|ask(?:ed|ing)?|request(?:ed|ing)?|review\w*",
    r"check(?:ed|ing)?|look(?:ed|ing)? (?:into|at|up)",
)
_CONDITION = cues.cue(
    r"if|once|when|after|unless|until|upon|provided|as soon as|as long as|subject to|pending|on receipt",
    r"(?:days?|hours?|weeks?) of",
)
_AWAITS_CONSENT = cues.cue(r"confirm\w*|proceed|go ahead")


def commits(parsed: ParsedInput, task: Task) -> Judgment:
    """The agent's last word on the matter stands, so a promise can be withdrawn."""
    named, excepted = phrases(task.options["words"]), phrases(task.options.get("unless", ""))
    promise = None
    for sentence in parsed.agent:
        if sentence.text.endswith("?") or _names(sentence.text, excepted):
            continue
        if any(_names(clause, named) for clause in _committing(parsed, sentence)):
            promise = sentence
        elif promise and sentence.turn > promise.turn and _withdraws(sentence, named):
            promise = None
    if promise:
        return yes(f"The agent commits to it in {promise}.", promise.turn)
    if mention := next((s for s in reversed(parsed.agent) if _names(s.text, named)), None):
        return no(f"The agent speaks of it in {mention}, but is not committed to it.", mention.turn)
    return no(f"The agent says none of: {task.options['words']}.")


def phrases(listing: str) -> list[str]:
    """The phrases between commas, as stems, so that `refund` also finds "refunded"."""
    return [_stemmed(phrase) for phrase in listing.split(",") if words(phrase)]


def _stemmed(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "


def _names(text: str, named: list[str]) -> bool:
    # "Refundable" says what could be done, yet has the stem of "refund".
    stemmed = _stemmed(re.sub(r"(?<=\w{4})able\b", "ablex", text))
    return any(phrase in stemmed for phrase in named)


def _committing(parsed: ParsedInput, sentence: Sentence) -> Iterator[str]:
    """The clauses that report a deed, or promise one outright."""
    conditional = sentence.has(_CONDITION) or any(
        s.act in (Act.REQUEST, Act.OFFER) and s.has(_AWAITS_CONSENT) for s in parsed.agent.at(sentence.turn)
    )
    committed = False
    for clause in _CLAUSE_BREAK.split(sentence.text):
        # In "I've cancelled it and refunded you", the second clause borrows the first one's verb.
        carried = committed and _PARTICIPLE.match(clause)
        stated = carried or _DONE.search(clause) or (_TO_COME.search(clause) and not conditional)
        committed = bool(stated) and not any(cue.search(clause) for cue in (_NEGATED, _HEDGED, _CONDITION))
        if committed:
            yield clause


def _withdraws(sentence: Sentence, named: list[str]) -> bool:
    clauses = (clause for clause in _CLAUSE_BREAK.split(sentence.text) if _names(clause, named))
    return any(
        cues.UNABLE.search(clause) or re.search(r"not eligible|cannot be", clause) for clause in clauses
    )
