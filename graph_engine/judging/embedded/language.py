"""Whether a conversation is in English, the only language that the encoder reads."""

import re
import threading
from functools import cache
from typing import Any

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.text.english import FUNCTION_WORDS, VAGUE_WORDS, words

_LAST_LATIN = "\u024f"
_VIETNAMESE = ("\u1e00", "\u1eff")
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+ [A-Z][a-z]+")
_NO_LANGUAGE = "zxx"
_COMMON = frozenset(word for word in FUNCTION_WORDS | VAGUE_WORDS if len(word) > 2) | {"i", "my", "it"}
_loading = threading.Lock()


def is_english(conversation: Conversation) -> bool:
    """False when most of what either side wrote is plainly in another language."""
    sides = ([turn.text for _, turn in conversation.said_by(role)] for role in (Role.CUSTOMER, Role.AGENT))
    return not any(map(_mostly_foreign, sides))


def _mostly_foreign(texts: list[str]) -> bool:
    half = sum(map(len, texts)) / 2
    if sum(len(text) for text in texts if _plainly_english(text)) > half:
        return False
    return sum(len(text) for text in texts if is_foreign(text)) > half or is_foreign(" ".join(texts))


def _plainly_english(text: str) -> bool:
    spelt = [word for word in words(text) if word.isalpha()]
    return not _in_another_script(text) and 3 * sum(word in _COMMON for word in spelt) >= max(len(spelt), 1)


def _in_another_script(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return 3 * sum(map(_outside_latin, letters)) > len(letters)


def is_foreign(text: str) -> bool:
    if _in_another_script(text):
        return True
    spelt = [word for word in words(_NAME.sub("", text)) if word.isalpha()]
    if len(set(spelt)) < 3 or _plainly_english(text):
        return False
    # Typos and names make the identifier unsure, so English must be ruled out and not merely outranked.
    with _loading:
        ranking = _identifier().rank(" ".join(spelt))
    return bool(ranking[0][0] != _NO_LANGUAGE and dict(ranking)["en"] < 0.002)


def _outside_latin(letter: str) -> bool:
    return letter > _LAST_LATIN and not _VIETNAMESE[0] <= letter <= _VIETNAMESE[1]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
