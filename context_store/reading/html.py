"""HTML as Markdown, which keeps its headings, lists, tables and links."""

import re
from collections import Counter
from html import unescape

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

_TAG = re.compile(r"</(?:p|div|span|li|[uo]l|b|i|em|strong|a|h[1-6]|td|table)>|<(?:br|p|li)\s*/?>", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]+|#\d+|#x[0-9a-fA-F]+);")
_TAG_NAME = re.compile(r"<(/?)([a-z][^\s/<>]*)", re.I)
_QUOTE_NAME = re.compile(r"<(/?)(blockquote)(?![^\s/<>])", re.I)
_UP_TO_A_VALUE = re.compile(r"""<[a-z](?:[^>"']|"[^"]*"|'[^']*')*=\s*""", re.I)
_WITHIN_A_LINE = {"a", "b", "big", "em", "font", "i", "img", "small", "span", "strong", "u", "wbr"}
_MOST_OPEN = 16
_MOST_QUOTES = 100  # Each marks every line within it again, so the time grows with the cube of their depth.
# A phone number may sit in a menu, and an answer in a folded panel, so neither is dropped.
_OPTIONS = ConversionOptions(
    preprocessing=PreprocessingOptions(enabled=False),
    hidden_content="reachable",
    extract_metadata=False,
    skip_images=True,
    compact_tables=True,
    sup_symbol="^",  # Or $19<sup>99</sup> would read as $1999.
)


def markdown(html: str) -> str:
    html = _with_open_ends_as_text(html.encode(errors="replace").decode())
    result = convert(_flattened(html, _MOST_QUOTES, _QUOTE_NAME), _OPTIONS)
    # The converter drops all that lies more than 1,024 tags deep. With no tag left to nest, nothing does.
    for most in (_MOST_OPEN, 0):
        if any(str(warning.kind) == "depth_limit_exceeded" for warning in result.warnings):
            result = convert(_flattened(html, most), _OPTIONS)
    return plain_spaces(result.content or "").strip()


def _with_open_ends_as_text(html: str) -> str:
    """A comment, a quoted attribute or a tag that never ends would take the rest of the text with it."""
    for opening, closing in (("<!--", "-->"), ("<", ">")):
        before, found, rest = html.rpartition(closing)
        html = before + found + rest.replace(opening, f"&lt;{opening[1:]}")
    for quote in "\"'":
        before, found, rest = html.rpartition(quote)
        start = before.rfind("<")
        if start >= 0 and _UP_TO_A_VALUE.fullmatch(before, start):
            html = f"{before[:start]}&lt;{before[start + 1 :]}{found}{rest}"
    return html


def _flattened(html: str, most: int, names: re.Pattern[str] = _TAG_NAME) -> str:
    """Past `most` open tags of one name, each further one becomes a tag that holds nothing."""
    depths = Counter[str]()

    def rename(tag: re.Match[str]) -> str:
        closes, name = tag[1], tag[2].lower()
        depth = depths[name] + (not closes)
        depths[name] = max(0, depth - bool(closes))
        if depth <= most or name in ("script", "style"):
            return tag[0]
        return "<wbr" if name in _WITHIN_A_LINE else "<br"

    return names.sub(rename, html)


def cell_text(value: str) -> str:
    """A cell or field, which shops often fill with HTML."""
    if "<" in value and _TAG.search(value):
        return markdown(value)
    text = _ENTITY.sub(lambda entity: unescape(entity[0]), value) if "&" in value else value
    return plain_spaces(text).replace("\r\n", "\n").strip()


def plain_spaces(text: str) -> str:
    return text.replace("\xa0", " ")
