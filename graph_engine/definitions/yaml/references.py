"""From `name@version`, `name` or a path to a file."""

import re
from dataclasses import dataclass
from pathlib import Path

from graph_engine.errors import InputError, Location, Problem, did_you_mean, refuse
from graph_engine.resources import SHIPPED

_BY_NAME = re.compile(r"(\w[\w.-]{0,99})\s*(?:@\s*[vV]?([0-9]{1,10}))?")
_VERSION_FILE = re.compile(r"v([0-9]+)\.ya?ml", re.IGNORECASE)
_SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True)
class Found:
    path: Path
    name: str | None = None
    version: int | None = None
    """With `name`, what the file must say of itself. A path promises neither."""
    hides: Path | None = None
    previous: int | None = None
    """The version before it, where a name with no version found the newest of several shipped ones."""

    def mismatch(self, name: str, version: int, where: Location) -> list[Problem]:
        if self.name is None or (name, version) == (self.name, self.version):
            return []
        message = f"this file is found as `{self.name}@{self.version}` but calls itself `{name}@{version}`"
        return [
            Problem(message, f"write `name: {self.name}` and `version: {self.version}`, or move it", where)
        ]

    def warnings(self, referrer: Location | None = None) -> list[Problem]:
        if self.previous is not None:
            message = f"`{self.name}` has no version, so it means the newest, `{self.name}@{self.version}`"
            fix = f"name one, such as `{self.name}@{self.previous}`, so that no upgrade changes it"
            return [Problem(message, fix, referrer, "unversioned", warning=True)]
        if self.hides is None:
            return []
        message = f"this file hides the shipped `{self.name}@{_version_of(self.hides)}`"
        fix = "give it a name or version of its own, unless you mean to replace the shipped one"
        return [Problem(message, fix, Location(str(self.path)), "shadowed", warning=True)]


def search_roots(*files: Path | None) -> tuple[Path, ...]:
    """Where names are looked up: the projects of `files`, the working folder, then what is shipped."""
    local = {root.resolve(): root for root in [*(_project_of(file) for file in files if file), Path()]}
    return (*(root for resolved, root in local.items() if resolved != SHIPPED), SHIPPED)


def find(
    reference: str | Path, folder: str, referrer: Location | None = None, origin: Path | None = None
) -> Found:
    """The file that a reference means. `folder` is where its kind is kept, such as `graphs` or `judges`.

    `referrer` is where the reference is written, and `origin` is the file that the user asked for.
    """
    source = Path(referrer.file) if referrer else None
    text = str(reference).strip()
    match = _BY_NAME.fullmatch(text)
    if isinstance(reference, Path) or not match or text.lower().endswith(_SUFFIXES):
        return _by_path(text, folder, source, referrer)
    name, version = match[1], int(match[2]) if match[2] else None
    libraries = [root / folder for root in search_roots(source, origin)]
    files = [
        file
        for library in libraries
        for file in versions_in(library / name)
        if version in (None, _version_of(file))
    ]
    if not files:
        raise _unknown(text, name, folder, libraries, referrer)
    # A local file may extend the shipped file that it hides.
    path = next((file for file in files if not source or file.resolve() != source.resolve()), files[0])
    shipped = [file for file in files if file.parent.parent == libraries[-1]]
    hides = shipped[0] if shipped and path not in shipped else None
    previous = _version_of(shipped[1]) if path in shipped and shipped[1:] else None
    return Found(path, name, _version_of(path), hides, previous)


def _by_path(text: str, folder: str, source: Path | None, referrer: Location | None) -> Found:
    for start in (source.parent, _project_of(source)) if source else (Path(),):
        path = start / text
        try:
            if path.is_file():
                return Found(path)
            if versions := versions_in(path):
                return Found(versions[0])
        except (OSError, ValueError) as error:
            raise refuse(f"cannot open `{text}`: {error}", "check the path", referrer) from error
    fix = f"give the path of a YAML file, or `name@1` for {folder}/name/v1.yaml"
    raise refuse(f"there is no file `{text}`", fix, referrer)


def _project_of(file: Path) -> Path:
    """The folder that holds the `graphs/` or `judges/` in which the file lies, or else the file's own."""
    for path in (file, file.resolve()):
        for parent in path.parents[:2]:
            if parent.name in ("graphs", "judges"):
                return parent.parent
    return file.parent


def _version_of(file: Path) -> int:
    return int(file.stem[1:])


def versions_in(folder: Path) -> list[Path]:
    """Newest first."""
    files = sorted(file for file in folder.glob("*") if _VERSION_FILE.fullmatch(file.name))
    return sorted(files, key=_version_of, reverse=True)


def _unknown(
    text: str, name: str, folder: str, libraries: list[Path], referrer: Location | None
) -> InputError:
    versions = sorted({_version_of(file) for library in libraries for file in versions_in(library / name)})
    if versions:
        fix = "use one of: " + ", ".join(f"{name}@{version}" for version in versions)
    else:
        names = {entry.name for library in libraries for entry in library.glob("*") if versions_in(entry)}
        fix = did_you_mean(name, names, f"write it in {folder}/{name}/v1.yaml, or give its path")
    message = f"there is no `{text}` in {folder}/ or among the shipped {libraries[0].name}"
    return InputError(Problem(message, fix, referrer, "unknown-name"))
