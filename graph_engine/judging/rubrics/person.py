"""What is known of the person, and what the agent made of it. The patterns are English."""

import re
from collections.abc import Collection, Iterator

from graph_engine.conversations.transcript import Role
from graph_engine.judging.judge_input import JudgeInput
from graph_engine.text.english import FUNCTION_WORDS, quote, sentences, subject

# Any question can hold these, so they never show that the context was used.
_GENERIC = """
ai analyst android angular api apis architect aws azure back backend background business c cloud css customer
cv data designer developer development devops director django docker education employer end engineer
engineering english experience front frontend full fullstack gcp git go goal graphql head hello hi html i ios
java javascript junior kafka kotlin kubernetes lead learning linux llm machine manager ml mobile mysql name
node node.js nosql order platform postgres postgresql principal product profile project python qa react redis
rest resume role ruby rust saas sales science scientist senior service skills software spring sql sre stack
staff support swift system systems target team tech technical typescript ui ux web
monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
september october november december
"""
_GENERIC_WORDS = frozenset(_GENERIC.split()) | FUNCTION_WORDS

_WORD = re.compile(r"[^\W\d_]\w*(?:[&.]\w+)*")
_ABOUT_THE_PERSON = re.compile(r"^\W*(?:goal|background|r[eé]sum[eé]|cv|profile)\b\W*(?::|$)", re.I | re.M)
_CLAIM = re.compile(
    r"\byou(?:'ve|'d| have| had)? (?:\w+ly |also |once )?"
    r"(?:worked|led|built|managed|studied|graduated|founded|spent|joined|designed|shipped|launched|migrated"
    r"|bought|purchased|ordered|paid|booked|subscribed|cancell?ed|used to|been (?:with|a|an|at))\b"
    r"|\byou (?:work|live|study|were) (?:at|in|for|on|as|an?)\b|\byou have (?:\w+ ){1,2}years\b"
    r"|\byour (?:\w+ ){0,3}(?:time|work|experience|role|years|background|degree|project|team)"
    r" (?:at|from|on)\b"
    r"|\b(?:i see|i noticed?|i understand|given|since) (?:that )?you(?:'re| are| have| were)\b"
    r"|\b(?:according to|from|on|in) your (?:r[eé]sum[eé]|cv|profile)\b",
    re.IGNORECASE,
)
_ASKS_OR_SUPPOSES = re.compile(
    r"\b(?:have|had|did|do|if|whether|suppose|imagine|say|when|where|how|what|which|once|time|something"
    r"|anything|(?:a|an|any|one) (?:\w+ ){1,3}?(?:that)?)\s*$",
    re.IGNORECASE,
)
_SUPPORTED_SHARE = 0.5


def context_of(judge_input: JudgeInput) -> list[str]:
    """The documents, the tools' results, and a system turn that gives a goal or a background."""
    passages = judge_input.evidence.passages if judge_input.evidence else ()
    return [f"{passage.title}\n{passage.text}" for passage in passages] + [
        turn.text
        for turn in judge_input.conversation.turns
        if turn.text.strip()
        and (turn.role is Role.TOOL or (turn.role is Role.SYSTEM and _ABOUT_THE_PERSON.search(turn.text)))
    ]


def names_used(judge_input: JudgeInput, first: int, generic: Collection[str] = ()) -> list[tuple[int, str]]:
    """The context's specific names that the agent used from turn `first` on, each with its turn."""
    known = {name for text in context_of(judge_input) for name in specific_names(text, generic)}
    used = {
        name: number
        for number, text in reversed(list(_agent_texts(judge_input, first)))
        for name in known
        if name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    }
    return sorted((number, name) for name, number in used.items())


def unsupported_claims(
    judge_input: JudgeInput, first: int, generic: Collection[str] = ()
) -> list[tuple[int, str]]:
    """What the agent asserted of the person that is in neither the context nor anybody's earlier words."""
    claims = [
        (number, sentence, asserted)
        for number, text in _agent_texts(judge_input, first)
        for sentence in sentences(text)
        if (asserted := _asserted(sentence))
    ]
    return [
        (number, quote(sentence))
        for number, sentence, asserted in claims
        if not _is_supported(asserted, _known_before(judge_input, number), generic)
    ]


def specific_names(text: str, generic: Collection[str] = ()) -> set[str]:
    """Runs of capitalised words, less generic terms and words that only start a sentence."""
    names = set()
    for run in _capitalised_runs(text):
        words = [word for word in run if word.casefold() not in _GENERIC_WORDS]
        name = " ".join(words)
        if len(name) > 1 and not all(word.casefold() in generic for word in words):
            names.add(name)
    return {name for name in names if name.casefold() not in generic}


def _capitalised_runs(text: str) -> Iterator[list[str]]:
    for sentence in sentences(text):
        runs: list[list[re.Match[str]]] = []
        for word in _WORD.finditer(sentence):
            if not word[0].islower() and word[0] != word[0].lower():
                if not runs or sentence[runs[-1][-1].end() : word.start()] != " ":
                    runs.append([])
                runs[-1].append(word)
        for run in runs:
            if run[0].start() or len(run) > 1 or not run[0][0].istitle():
                yield [word[0] for word in run]


def _agent_texts(judge_input: JudgeInput, first: int) -> Iterator[tuple[int, str]]:
    return (
        (number, turn.text)
        for number, turn in judge_input.conversation.said_by(Role.AGENT)
        if number >= first
    )


def _asserted(sentence: str) -> str:
    """The clause that states something of the person, if there is one."""
    for match in _CLAIM.finditer(sentence):
        if match[0].lower().startswith("your") or not _ASKS_OR_SUPPOSES.search(sentence[: match.start()]):
            return match[0] + re.split(r"[,;]|\bso\b", sentence[match.end() :])[0]
    return ""


def _known_before(judge_input: JudgeInput, number: int) -> str:
    documents = judge_input.evidence.passages if judge_input.evidence else ()
    earlier = [
        turn.text for turn in judge_input.conversation.turns[: number - 1] if turn.role is not Role.AGENT
    ]
    return "\n".join([*(f"{passage.title}\n{passage.text}" for passage in documents), *earlier])


def _is_supported(claim: str, known: str, generic: Collection[str]) -> bool:
    if names := specific_names(claim, generic):
        words = set(re.findall(r"\w+", known.casefold()))
        return all(words.issuperset(re.findall(r"\w+", name.casefold())) for name in names)
    about = subject(_CLAIM.sub("", claim))
    return len(about & subject(known)) >= _SUPPORTED_SHARE * len(about)
