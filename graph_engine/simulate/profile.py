"""A profile: synthetic values that stand in for redacted ones."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from graph_engine.definitions.yaml.fields import FilledText, Section, Text, Version, fold
from graph_engine.definitions.yaml.located import read_yaml

_NAME = r"([A-Za-z][\w :-]{1,40})"
PLACEHOLDER = re.compile(rf"\[{_NAME}\]|<{_NAME}>|\{{\{{ ?{_NAME}\}}\}}")
# Brackets alone do not make a redaction: spam says `[URGENT]`, and customers paste `<br>`.
_PERSONAL = re.compile(
    r"(?:^|_)(?:redacted|masked|pii|email|phone|name|person|address|location|zip|postcode|card|order|account"
    r"|id|ssn|username|password|iban|dob|birthday|birthdate|date|number|url|ip|passport|token|city|company)"
    r"(?:_|\d|$)"
)
_ENTITY = re.compile(r"\W+[A-Z]+(?:_[A-Z0-9]+)+\W+")  # How redactors name any kind: `<US_BANK_NUMBER>`.


class Profile(Section):
    name: FilledText
    version: Version
    description: Text = ""
    values: dict[str, FilledText] = Field(default_factory=dict)
    """By the placeholder's name: `email` fills `[EMAIL]`, `<EMAIL_1>` and `[REDACTED_EMAIL]`."""
    facts: dict[str, FilledText] = Field(default_factory=dict)
    """What every customer knows, such as a test account's login. A scenario's own facts win."""

    def fill(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda match: self._value(_name(match)) or match[0], text)

    def lacking(self, text: str) -> Iterator[tuple[str, str]]:
        """Each redaction that has no value here, with the name that would fill it."""
        numbers: dict[tuple[str, str], str] = {}
        for match in PLACEHOLDER.finditer(text):
            name = _name(match)
            if value := self._value(name):
                # `[ORDER_1]` and `[ORDER_2]` were two orders, so one value cannot stand for both.
                number = name[len(name.rstrip("0123456789")) :] or "1"
                if numbers.setdefault((_kind(name), value), number) != number:
                    yield match[0], name
            elif _PERSONAL.search(name) or _ENTITY.fullmatch(match[0]):
                yield match[0], _kind(name)

    def _value(self, name: str) -> str | None:
        values = {fold(key): value for key, value in self.values.items()}
        return values.get(name) or values.get(_kind(name))


def read_profile(path: Path | None) -> Profile:
    return read_yaml(path, Profile).value if path else Profile(name="none", version=0)


def _name(match: re.Match[str]) -> str:
    return fold((match[1] or match[2] or match[3]).replace(":", " "))


def _kind(name: str) -> str:
    return re.sub(r"^redacted_|_redacted$|_?\d+$", "", name)
