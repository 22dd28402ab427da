"""English text as sentences and words."""

import re
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

QUOTED_CHARACTERS = 160


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


FUNCTION_WORDS = _words("""
    a about above after again all also am an and any are aren as at be because been before being below
    between both but by can cannot cant could couldn d did didn do does doesn doing don dont down during each
    few for from further had has hasn have haven having he her here hers him his how i if im in into is isn it
    its just ll m may me might more most must my no nor not now of off on once only or other our out over own
    re s same shall she should so some such t than that the their them then there these they this those
    through to too u under until up ur us ve very was wasn we were what whats when where which while who whom
    why will with won would wouldn you your yours yes
""")

VAGUE_WORDS = _words("""
    able actually afternoon ago ahead alright already anybody anyone anything anyway appreciate ask assist
    assistance bit bye certainly chance check cheers cool course else even evening fine get give go going good
    goodbye got great guys happy hello help hey hi hiya hmm hope hoping idea info information issue kind know
    last let like look looking lot make many matter maybe mean morning much need needed oh ok okay one perfect
    please pls plz possible problem question quick really right said say see somebody someone something sorry
    still stuff sure tell thank thanks thing things think thx today told try uh um understand want wanted way
    well wonder wondering yeah yep yet
""")
"""Words that say nothing about the subject of a conversation."""

_BREAK = re.compile(
    r"\n+|(?<=[!?])\s+|(?<=\bNo\.)\s+(?=[A-Z][a-z' ])"
    r"|(?<=\.)(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|No|vs)\.)(?<![.][a-z]\.)\s+"
)
_LIST_MARK = re.compile(r"^[ \t]*(?:[-*•#>]+|\d{1,2}[.)])[ \t]+", re.MULTILINE)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "*": None, "`": None})


@lru_cache(maxsize=4096)
def sentences(text: str) -> tuple[str, ...]:
    """Sentences and list items, without their markup."""
    plain = _LIST_MARK.sub("", text).translate(_PLAIN)
    return tuple(part.strip() for part in _BREAK.split(plain) if part.strip())


def words(text: str) -> list[str]:
    """In lower case. Names from code, such as `cancelOrder` or `order_id`, come apart."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def subject_words(text: str) -> list[str]:
    """The words that say what a text is about."""
    return [w for w in words(text) if w.isalpha() and w not in FUNCTION_WORDS and w not in VAGUE_WORDS]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(many: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, many))


def subject(text: str) -> frozenset[str]:
    return stems(subject_words(text))


def quote(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= QUOTED_CHARACTERS else f'"{line[:QUOTED_CHARACTERS]}…"'
