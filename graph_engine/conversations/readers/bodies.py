"""The bodies of helpdesk messages, which are often HTML."""

import re
from html import unescape

_OPENING_TAG = re.compile(r"\s*<(?:p|div|span|html|body|[uo]l|h[1-6]|table|br|img|a|b|strong)[\s/>]", re.I)
_IMAGE = re.compile(r"""<img\b[^<>]*?\bsrc=["']([^"'<>]*)""", re.I)


def read_body(body: str) -> tuple[str, list[dict[str, str]]]:
    """Its text and pictures. Only what opens with a tag is HTML: a customer may well write about one."""
    if not _OPENING_TAG.match(body):
        return body.replace("\r\n", "\n"), []
    from context_store.reading.html import markdown

    return markdown(body), [{"type": "image", "url": unescape(url)} for url in _IMAGE.findall(body)]
