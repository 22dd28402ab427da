"""JSON Schemas for editors, generated from the models that the loader uses."""

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from graph_engine.definitions.loading.cases import CasesFile
from graph_engine.definitions.loading.graph_file import GraphFile
from graph_engine.definitions.loading.judge_file import JudgeFile

FileKind = Literal["graph", "judge", "tests"]

FILE_MODELS: dict[FileKind, type[BaseModel]] = {"graph": GraphFile, "judge": JudgeFile, "tests": CasesFile}

_TRUTHS = ("yes", "no", True, False)


def json_schema(kind: FileKind) -> dict[str, Any]:
    schema = FILE_MODELS[kind].model_json_schema(schema_generator=_EditorSchema)
    return {"$schema": _EditorSchema.schema_dialect, **schema}


class _EditorSchema(GenerateJsonSchema):
    """The loader sees only text. An editor sees `42` as a number, and `yes` as text or as a boolean."""

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        described, model = super().model_schema(schema), schema["cls"]
        for name, text in _field_docstrings(model):
            described["properties"][model.model_fields[name].alias or name]["description"] = text
        return described

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def bool_schema(self, schema: Any) -> JsonSchemaValue:
        return {"enum": list(_TRUTHS)}

    def literal_schema(self, schema: Any) -> JsonSchemaValue:
        return _with_booleans(super().literal_schema(schema))

    def enum_schema(self, schema: Any) -> JsonSchemaValue:
        return _with_booleans(super().enum_schema(schema))

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _field_docstrings(model: type[BaseModel]) -> Iterator[tuple[str, str]]:
    """pydantic can read these too, but does so on import, which every command would wait for."""
    for owner in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        [definition] = ast.parse(inspect.getsource(owner)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    yield name, inspect.cleandoc(text)


def _with_booleans(schema: JsonSchemaValue) -> JsonSchemaValue:
    words = schema.get("enum", [])
    if "yes" not in words and "true" not in words:
        return schema
    others = {key: value for key, value in schema.items() if key != "type"}
    return {**others, "enum": list(dict.fromkeys([*words, *_TRUTHS]))}
