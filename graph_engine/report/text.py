"""Words and numbers as every view writes them, and a terminal that prints users' text as text."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from graph_engine.stats.proportions import Interval

# Control characters, and those that reorder a line, could rewrite what a terminal shows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(value).replace("\r\n", "\n"))


def text(value: object, style: str = "") -> Text:
    """Everything that is printed goes through here, so that nothing in it is markup or an escape."""
    return Text(printable(value), style)


def terminal(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def show(view: RenderableType) -> None:
    """Print to stdout, without the spaces that pad a table's lines."""
    console = terminal()
    with console.capture() as captured:
        console.print(view)
    print("\n".join(line.rstrip(" ") for line in captured.get().split("\n")), end="")


def heading(title: str, note: str = "") -> Text:
    return Text.assemble("\n", text(title, "bold"), text(f"  {note}" if note else "", "dim"))


def indented(value: object, style: str = "") -> Padding:
    return Padding(text(value, style), (0, 0, 0, 2), expand=False)


def grid(rows: Iterable[Iterable[object]], header: Iterable[str] = (), right: Iterable[int] = ()) -> Padding:
    """Rows in aligned columns. `right` lists the columns that hold numbers."""
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    titles, numeric = list(header), set(right)
    table = Table(box=None, show_header=bool(titles), header_style="dim", pad_edge=False)
    for column in range(max([len(titles), *map(len, cells)])):
        title = text(titles[column]) if titles else ""
        table.add_column(title, justify="right" if column in numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    return Padding(table, (0, 0, 0, 2), expand=False)


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return "no data"
    return ">99.9%" if 0.9995 <= share < 1 else "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def span(interval: Interval | None) -> str:
    if interval is None:
        return "no data"
    low, high = interval
    return percent(low) if low == high else f"{percent(low)} to {percent(high)}"


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if items[1:] else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def minute(time: str) -> str:
    return time[:16].replace("T", " ")
