"""The parts from which the schema of a YAML file is made."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from graph_engine.errors import did_you_mean


def fold(word: str) -> str:
    """A keyword without the letter case and separators that people vary."""
    return re.sub(r"[\s-]+", "_", word.strip().lower())


def invalid(message: str, fix: str = "") -> PydanticCustomError:
    """For a validator to raise. The reader adds the place."""
    return PydanticCustomError("invalid", "{message}", {"message": message, "fix": fix})


def choices(words: Iterable[str]) -> str:
    return "use one of: " + ", ".join(words)


class Section(BaseModel):
    """A mapping with fixed keys, in any letter case. A key with no value counts as left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            usual = fold(key)
            tidy[usual if usual in known and usual not in data and usual not in tidy else key] = value
        return {key: value for key, value in tidy.items() if value is not None or key not in known}


def keyword(what: str, words: Iterable[str]) -> BeforeValidator:
    """Accept one of `words` in any letter case. `words` may also map other spellings to their meaning."""
    meanings = words if isinstance(words, Mapping) else {word: word for word in words}
    folded = {fold(spelling): meaning for spelling, meaning in meanings.items()}

    def read(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if fold(value) not in folded:
            usual = dict.fromkeys(map(str, folded.values()))
            raise invalid(f"`{value}` is not {what}", did_you_mean(fold(value), folded, choices(usual)))
        return folded[fold(value)]

    return BeforeValidator(read)


def short_for(key: str, section: type[Section]) -> BeforeValidator:
    """Let bare text stand for `{key: text}`."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value, json_schema_input_type=str | section
    )


def one_or_many(item: Any) -> BeforeValidator:
    """Let bare text, or texts with commas between them, stand for a list."""
    return BeforeValidator(
        lambda value: [part.strip() for part in value.split(",")] if isinstance(value, str) else value,
        json_schema_input_type=item | list[item],
    )


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))


def _filled(text: str) -> str:
    if not text:
        raise invalid("this text is empty", "fill it in")
    return text


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise invalid(f"`{name}` cannot be a name", "use up to 100 letters, digits and `_`")
    return name


Text = Annotated[str, AfterValidator(_trimmed)]
FilledText = Annotated[Text, AfterValidator(_filled)]
FileName = Annotated[str, AfterValidator(_file_name)]
Version = Annotated[int, Field(ge=0, le=1_000_000_000)]
