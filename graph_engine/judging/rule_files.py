"""Rules from a Python file that the user names. No YAML file leads here, the project file included."""

import inspect
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from graph_engine.errors import Location, refuse
from graph_engine.fingerprint import fingerprint, short
from graph_engine.judging.rules import register_rule, registered_rules


def load_rules(*files: str | Path) -> list[str]:
    """Run Python files, and register each public function of theirs as a rule. Returns the rules' names."""
    origins: dict[str, Path] = {}
    for path in {Path(file).resolve(): Path(file) for file in files}.values():
        for name in _load(path):
            if origins.setdefault(name, path) != path:
                message = f"the rule `{name}` is also in {origins[name]}"
                raise refuse(message, "rename one, or start a helper's name with `_`", Location(str(path)))
    return list(origins)


def _load(path: Path) -> list[str]:
    before = registered_rules()
    module = _run(path)
    own = {name: rule for name, rule in registered_rules().items() if rule is not before.get(name)}
    public = {
        name: value
        for name, value in vars(module).items()
        if inspect.isroutine(value) and value.__module__ == module.__name__ and not name.startswith("_")
    }
    if not (rules := public | own):
        fix = "define a function that takes a conversation, and returns True or False"
        raise refuse("this file has no rules", fix, Location(str(path)))
    for name, rule in rules.items():
        register_rule(name, rule)
    return list(rules)


def _run(path: Path) -> ModuleType:
    """Under a name of its own, so that a file called `json.py` hides nothing."""
    try:
        source = path.read_bytes()
    except OSError as error:
        fix = "give the path of a Python file"
        raise refuse(f"cannot read these rules: {error.strerror}", fix, Location(str(path))) from error
    file = str(path.resolve())
    module = ModuleType(f"rules_{short(fingerprint('file', file))}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    try:
        with redirect_stdout(sys.stderr):  # What it prints must not spoil `--json`.
            exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:  # The user's program can raise anything.
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        message = f"these rules cannot be loaded: {type(error).__name__}: {error}"
        raise refuse(message, "mend the file", Location(str(path), line)) from error
    return module
