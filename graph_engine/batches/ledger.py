"""What a folder's rounds have read and written. It is kept on disk, so that memory stays flat."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from graph_engine.batches.result_files import ResultLine, read_lines
from graph_engine.errors import Location
from graph_engine.fingerprint import fingerprint, short

FILE_NAME = ".ledger.db"

# An answer that is stored is never looked up again. Only `checked` tells its line from one of another run.
_TABLES = """
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS checked (id TEXT, reply TEXT, valid INT, PRIMARY KEY (id, reply)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS request_files (name TEXT);
CREATE TABLE IF NOT EXISTS asked (job TEXT, id TEXT, model TEXT, allowed REAL,
    PRIMARY KEY (job, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS paid (job TEXT, id TEXT, record TEXT, dollars REAL,
    PRIMARY KEY (job, id, record)) WITHOUT ROWID;
CREATE TEMP TABLE lines (id TEXT, file INT, number INT, offset INT, reply TEXT, record TEXT,
    PRIMARY KEY (id, file, number)) WITHOUT ROWID;
CREATE TEMP TABLE wanted (id TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_UNUSED = "SELECT file, number FROM lines WHERE id NOT IN (SELECT id FROM checked) ORDER BY file, number"
_REPEATED = """
SELECT file, number, reply != first FROM (
    SELECT file, number, reply, row_number() OVER copies AS copy, first_value(reply) OVER copies AS first
    FROM lines LEFT JOIN checked USING (id, reply)
    WHERE reply != '' AND valid IS NOT 0 AND id IN (SELECT id FROM checked)
    WINDOW copies AS (PARTITION BY id ORDER BY valid IS NULL, file, number)
) WHERE copy > 1 ORDER BY file, number
"""
_UNPRICED = """
SELECT model, file, offset, number FROM asked JOIN lines USING (id) LEFT JOIN paid USING (job, id, record)
WHERE asked.job = ? AND paid.id IS NULL
"""
_SPENT = """
SELECT total(coalesce(dollars, allowed)), count(dollars) = count(*) FROM paid JOIN asked USING (job, id)
WHERE job = ?
"""
_SHARE_OF_ALLOWANCE = """
SELECT total(dollars) / total(allowed) FROM paid JOIN asked USING (job, id)
WHERE job = ? AND dollars > 0 AND allowed > 0
"""


class Ledger:
    """It holds hashes and places, and no text. While it is open, no other command can use the folder."""

    def __init__(self, folder: Path) -> None:
        self._results: list[Path] = []
        self._database = sqlite3.connect(folder / FILE_NAME, timeout=0, isolation_level=None)
        try:
            self._database.executescript(_TABLES)
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def index(self, line: ResultLine) -> None:
        """Give one file's lines after another's."""
        if self._results[-1:] != [line.path]:
            self._results.append(line.path)
        place = (len(self._results) - 1, line.number, line.offset)
        row = (line.custom_id, *place, _digest(line), _record_digest(line))
        self._database.execute("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?)", row)

    def lines_of(self, custom_id: str) -> list[ResultLine]:
        query = "SELECT file, offset, number FROM lines WHERE id = ? ORDER BY file, number"
        places = self._database.execute(query, [custom_id]).fetchall()
        lines = (next(read_lines(self._results[file], *place), None) for file, *place in places)
        # A file can be replaced while it is in use, and another request's answer be at the same place.
        return [line for line in lines if line and line.custom_id == custom_id]

    def note_checked(self, line: ResultLine, *, valid: bool) -> None:
        row = (line.custom_id, _digest(line), valid)
        self._database.execute("INSERT OR REPLACE INTO checked VALUES (?, ?, ?)", row)

    def note_wanted(self, custom_id: str) -> bool:
        """Whether this is the first time in the round."""
        return bool(self._database.execute("INSERT OR IGNORE INTO wanted VALUES (?)", [custom_id]).rowcount)

    def is_wanted(self, custom_id: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM wanted WHERE id = ?", [custom_id]).fetchone())

    def note_asked(self, job: str, custom_id: str, model: str, allowed: float) -> None:
        row = (job, custom_id, model, allowed)
        self._database.execute("INSERT OR REPLACE INTO asked VALUES (?, ?, ?, ?)", row)

    def unpriced(self, job: str) -> Iterator[tuple[str, ResultLine]]:
        """The results of the job's requests that are not noted as paid, each with its model's identity."""
        for model, file, *place in self._database.execute(_UNPRICED, [job]):
            if line := next(read_lines(self._results[file], *place), None):
                yield model, line

    def note_paid(self, job: str, line: ResultLine, dollars: float | None) -> None:
        row = (job, line.custom_id, _record_digest(line), dollars)
        self._database.execute("INSERT OR IGNORE INTO paid VALUES (?, ?, ?, ?)", row)

    def spent(self, job: str) -> tuple[float, bool]:
        """Dollars, and whether they are exact. A result of unknown cost counts at its allowance."""
        dollars, exact = self._database.execute(_SPENT, [job]).fetchone()
        return dollars, bool(exact)

    def share_of_allowance(self, job: str) -> float:
        """What the job's replies cost, over what they were allowed."""
        return self._database.execute(_SHARE_OF_ALLOWANCE, [job]).fetchone()[0] or 0.0

    def end_job(self, job: str) -> None:
        self._database.execute("DELETE FROM asked WHERE job = ?", [job])
        self._database.execute("DELETE FROM paid WHERE job = ?", [job])

    def wholly_read(self) -> list[Path]:
        """The results files in which some round has looked at every line."""
        unread = {file for file, _ in self._database.execute(_UNUSED)}
        return [path for file, path in enumerate(self._results) if file not in unread]

    def unused(self) -> Iterator[Location]:
        """The lines whose request no round has looked for."""
        for file, number in self._database.execute(_UNUSED):
            yield Location(str(self._results[file]), number)

    def repeated(self) -> Iterator[tuple[Location, bool]]:
        """The lines that answer a request again, and whether each differs from the answer that was taken."""
        for file, number, differs in self._database.execute(_REPEATED):
            yield Location(str(self._results[file]), number), bool(differs)

    def request_files(self) -> list[str]:
        """The names of those that the last round wrote."""
        return [name for (name,) in self._database.execute("SELECT name FROM request_files")]

    def commit(self, request_files: Sequence[Path]) -> None:
        self._database.execute("DELETE FROM request_files")
        self._database.executemany("INSERT INTO request_files VALUES (?)", ([p.name] for p in request_files))
        self._database.execute("COMMIT")


def _record_digest(line: ResultLine) -> str:
    """Copies of one result have the same. Two replies differ in the id that the provider gave them."""
    return short(fingerprint("result", line.record))


def _digest(line: ResultLine) -> str:
    reply = line.reply
    return "" if reply is None else short(fingerprint("reply", reply))
