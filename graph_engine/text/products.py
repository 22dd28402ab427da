"""Whether a code in a sentence names a product, and not something of the customer's own."""

import re
from collections.abc import Collection, Iterable

_CODE = re.compile(r"[A-Za-z0-9]+(?:[_-][A-Za-z0-9]+)*")
_SHORT = re.compile(r"(?!(?:\D*\d){7})[A-Za-z0-9_-]{1,16}")  # Seven digits may be a phone number.
_REACH = 120
_SENTENCE_END = re.compile(r"[.!?]\s+(?=[A-Z])|\n")
_PERSONAL = re.compile(
    r"""\b(?:(?<!\bi\ )(?<!\bto\ )(?<!\bwe\ )orders?|bookings?|reservations?|confirmation|ref|reference
    |tickets?|case|claim|invoice|receipt|tracking|parcel|package|shipment|account|member(?:ship)?|policy
    |(?<!graphics\ )(?<!video\ )(?<!memory\ )card|visa|mastercard|amex|ending|pin|cvv|cvc|password|passport
    |licen[cs]e|plate|serial|id|number|code|voucher|coupon|call|zip|postcode|address|born|status|refund
    |(?:deliver|ship|send)\w*\ to)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LABELLED = re.compile(
    r"\b(?:item|sku|model|part|product|article|style)(?: (?:no\.?|number|code|id))?[ :#]+$", re.IGNORECASE
)
_AFTER_ARTICLE = re.compile(r"\b(?i:an?|the|any) (?:[A-Z][A-Za-z]* ){0,3}$")
_AFTER_BRAND = re.compile(r"(?:\b[A-Z]{3,}|\w [a-z]?[A-Z][A-Za-z]+) $")
_SHOPPING = re.compile(
    r"\b(?:stock|sell|carry|buy|have|fits?|compatible|works? with|available|price|costs?|how much)\b",
    re.IGNORECASE,
)


def codes_in(texts: Iterable[str]) -> frozenset[str]:
    """The words with a digit in them, in lower case."""
    return frozenset(word.lower() for text in texts for word in _CODE.findall(text) if not word.isalpha())


def names_product(text: str, start: int, end: int, catalogue: Collection[str]) -> bool:
    """A model number looks like an order number, so the words around it decide. In doubt it is not one."""
    code, listed = text[start:end], text[start:end].lower() in catalogue
    if not (listed or _SHORT.fullmatch(code)):
        return False
    before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + _REACH])[0]
    if _LABELLED.search(before):
        return True
    like_a_model = not code.isdigit() or (len(code) == 4 and bool(_AFTER_BRAND.search(before)))
    if like_a_model and (article := _AFTER_ARTICLE.search(before)):
        return not _PERSONAL.search(" ".join([article[0], *after.split()[:2]]))
    if _PERSONAL.search(f"{before} {after}"):
        return False
    return listed or (like_a_model and bool(_SHOPPING.search(f"{before} {after}")))
