"""Reading a context folder: `<business>/<kind>/*`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from context_store.errors import ContextError, Problem, refuse
from context_store.evidence import Kind
from context_store.reading.pieces import ParsedDocument, Source
from context_store.sheets import plain_name

_FOLDERS: dict[Kind, str] = {
    "procedures": "procedures? | polic(y|ies) | sops? | playbooks? | workflows? | process(es)?",
    "catalog": "(product)?catalog(ue)?s? | products? | inventory | menus? | pricelists?",
    "faq": "faqs? | qa | qanda | qna | questions(andanswers)? | frequentlyaskedquestions",
    "info": "(business)?info(rmation)? | about | general | docs | documents",
}
_LITTER = re.compile(
    r"""\.ds_store | \._.* | __macosx | icon\r | thumbs\.db | desktop\.ini
    | \.git.* | \.keep | ~\$.* | \.~lock\..*""",
    re.IGNORECASE | re.VERBOSE,
)
_LAYOUT = "lay it out as <business>/{procedures,catalog,faq,info}/, or name one business with --business"


class FolderReader:
    """Goes on past a file that it cannot read, so that all of them are named at once."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []

    def businesses(
        self, root: Path, business: str | None
    ) -> Iterator[tuple[str, Iterator[tuple[Source, Path]]]]:
        if not root.is_dir():
            raise refuse(
                "this is not a folder" if root.exists() else "there is no such folder", _LAYOUT, root
            )
        folders = self._business_folders(root) if business is None else _one_business(root, business)
        for name, folder in folders.items():
            yield _text(name), self._documents(folder)

    def read(self, file: Path, kind: Kind) -> ParsedDocument | None:
        from context_store.reading.formats import read_file

        try:
            reading = read_file(file, kind)
        except ContextError as error:
            self.problems += error.problems
            return None
        return reading if reading.pieces else reading._replace(warnings=("this file holds no facts",))

    def warn_of_content(self, file: Path, messages: Iterable[str]) -> None:
        for message in messages:
            self._warn(message, "check that nothing is missing from it", file)

    def _business_folders(self, root: Path) -> dict[str, Path]:
        entries = self._entries(root)
        folders = {entry.name: entry for entry in entries if entry.is_dir()}
        if all(map(_kind, folders)):
            raise ContextError(*self.problems, Problem("this folder holds no businesses", _LAYOUT, str(root)))
        for entry in entries:
            if not entry.is_dir():
                self._warn("this file belongs to no business, and was left out", _LAYOUT, entry)
            elif _kind(entry.name):
                self._warn(f"this was read as a business named `{entry.name}`", _LAYOUT, entry)
        return folders

    def _documents(self, folder: Path) -> Iterator[tuple[Source, Path]]:
        above = frozenset({folder.resolve()})
        for entry in self._entries(folder):
            kind = self._kind_of(entry)
            for file in self._files(entry, above):
                yield Source(_text(file.relative_to(folder).as_posix()), kind), file

    def _kind_of(self, entry: Path) -> Kind:
        if not entry.is_dir():
            if _kind(entry.stem) == "procedures":
                self._warn(
                    "this was read as `info`", "if the agent must follow it, move it into procedures/", entry
                )
            return "info"
        if not (kind := _kind(entry.name)):
            self._warn("this folder was read as `info`", "name it procedures, catalog, faq or info", entry)
        return kind or "info"

    def _files(self, path: Path, above: frozenset[Path]) -> Iterator[Path]:
        if not path.is_dir():
            yield path
        elif (real := path.resolve()) in above:
            self.problems.append(
                Problem("this links to a folder that holds it", "delete the link", str(path))
            )
        else:
            for entry in self._entries(path):
                yield from self._files(entry, above | {real})

    def _entries(self, folder: Path) -> list[Path]:
        try:
            entries = sorted(entry for entry in folder.iterdir() if not _LITTER.fullmatch(entry.name))
        except OSError as error:
            self.problems.append(Problem(f"cannot read this folder: {error.strerror}", file=str(folder)))
            return []
        for entry in entries:
            if entry.name.startswith("."):
                self._warn(
                    "this is hidden, and was left out", "to include it, take the dot off its name", entry
                )
        return [entry for entry in entries if not entry.name.startswith(".")]

    def _warn(self, message: str, fix: str, path: Path) -> None:
        self.warnings.append(Problem(message, fix, str(path)))


def _one_business(root: Path, business: str) -> dict[str, Path]:
    if not business.strip():
        raise refuse("the business's name is empty", "give the name that its conversations use")
    if not _kind(business) and any(entry.name == business and entry.is_dir() for entry in root.iterdir()):
        message = f"this looks like a folder of businesses, not the folder of `{business}`"
        raise refuse(message, f"give {root / business}, or leave out --business", root)
    return {business: root}


def _kind(name: str) -> Kind | None:
    plain = plain_name(name).lstrip("0123456789")
    return next((kind for kind, names in _FOLDERS.items() if re.fullmatch(names, plain, re.VERBOSE)), None)


def _text(name: str) -> str:
    """A file's name as people type it: macOS decomposes accents, and Linux allows bytes that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
