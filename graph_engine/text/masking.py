"""Customers' contact details and numbers, taken out of text that leaves the team."""

import re
from collections.abc import Collection

from graph_engine.text.products import names_product

_STREETS = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|way|terrace|crescent"
    "|square|highway|hwy|parkway|circle|gardens|grove|mews|(?-i:Close|Row|Hill|Walk|Rise|Parade)"
)
_NOT_A_NAME = (
    "a|an|the|my|your|our|any|no|this|that|either|each|same|some|on|in|to|of|or|by|for|and|is|we|you"
    "|am|pm|min|minutes?|hours?|days?|miles?|km"
)
_FLAT = r"(?:,?\ +(?:apt|apartment|flat|unit|suite|\#)\.?\ *\#?\w{0,3}\d\w{0,3})?"
_ADDRESS = rf"""
    \b\d{{1,6}}[a-z]?,?\ +(?:(?!(?:{_NOT_A_NAME})\b)[\w'’.-]{{1,30}}\ +){{1,4}}
    (?:{_STREETS})\b{_FLAT}
  | \b(?:\d{{1,5}},?\ +)?(?:rue|calle|avenida|rua|viale|piazza)
    \ (?:[^\W\d][\w'’.-]{{0,30}},?\ ){{1,4}}\d{{1,5}}\b
  | (?-i:\b(?:Via|Corso|Plaza|Paseo)\ (?:(?:de\w{{0,3}}\ )?[A-Z][\w'’.-]{{0,30}},?\ ){{1,3}}\d{{1,4}}\b)
  | \b\d{{1,5}},?\ +(?:rue|avenue|boulevard|chemin)(?:\ [^\W\d][\w'’-]{{0,30}}){{1,4}}
  | \b\w{{1,30}}(?:stra(?:ss|ß)e|str\.|weg|platz|straat|gatan)\ +\d{{1,4}}[a-z]?\b
  | \b\d{{1,6}}[a-z]?,?\ +(?:broadway|kingsway|queensway)\b{_FLAT}
  | \b[a-z]{{1,2}}\d[a-z\d]?\ \d(?!st|nd|rd|th|[gt]b)[abd-hjlnp-uw-z]{{2}}\b
  | \bp\.?\ ?o\.?\ box\ \d+
  | (?-i:\b[A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z]{{2}}\b|\b[A-Z]\d[A-Z]\ ?\d[A-Z]\d\b)
"""
_AMOUNT = r"\d{1,3}(?:[,.]\d{3}){1,2}(?:[.,]\d\d)?|\d{1,6}(?:[.,]\d\d?)?"
_CLOCK = r"(?:[01]?\d|2[0-4]):[0-5]\d"
_MEASURE = r"\d{1,5}\ ?(?:ml|mm|cm|kg|grams?|lbs?|oz|mah|watts?|lumens?|[gt]b|rpm)\b|\d{3,4}[gpw]\b"
# An earlier day or year may be a customer's birth.
_CALENDAR = r"20[2-9]\d-[01]\d-[0-3]\d(?!-)|(?:19|20)\d\d(?=\ (?:model|edition|version|season|collection)\b)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:{_MONTH}\ {_DAY}|{_DAY}\ (?:of\ )?{_MONTH})(?:,?\ \d{{2,4}})?\b|\d{{1,4}}(?:[./-]\d{{1,4}}){{1,2}}"
)
_IS = r"(?:\ (?:is|was))?[\ :*\#\"'“]{1,6}"
# These words say that what follows is a customer's own, however short or wordlike it is.
_LABEL = r"""
    \b(?:(?:order|ticket|account|invoice|tracking|reservation|booking|confirmation)\ (?:id|no\.?|ref)
      |reservation|booking|confirmation|reference|number|code|cvv2?|cvc|pin|password)
"""

# Whichever starts first wins, so that the digits of a price or a time are never read as a number to hide.
_PARTS = re.compile(
    rf"""
    (?P<email>(?<![a-z0-9._%+-])[\w.%+'-]{{1,64}}(?:[@＠]|\ ?[(\[]at[)\]]\ ?)[\w-]+(?:\.[\w-]+)*
        |(?<!\w)@\w{{3,}})
  | (?P<link>(?:https?://|www\.|(?<![\w.-])(?:[a-z0-9-]{{1,63}}\.){{1,4}}[a-z]{{2,6}}/)
        [^\s"”<>]*[^\s"”<>.,;:!?)])
  | \b(?:dob|d\.o\.b\.?|birth|birth\ ?date|birthday|born(?:\ on)?){_IS}(?P<date>{_DATE})
  | (?:{_LABEL}{_IS}|\#|(?<!\bi\ )(?<!\bto\ )(?<!\bwe\ )\border\ (?=[a-z-]{{0,6}}\d{{3}}))
        (?P<code>(?:[a-z-]{{0,6}}\d{{2}}|[a-z-]{{1,12}}\d)[a-z0-9]*+
            (?:[\ ()./–-]{{0,3}}\d[a-z0-9]*+)*+(?![_@-]\w|:\d)
            |(?-i:[A-Z]{{5,8}}\b))
  | \b(?:my\ name\ is|(?:this\ is|i\ am|i['’]m)(?=(?-i:(?:\ [A-Z][a-z]+){{2}})))
        \ (?P<name>(?-i:[A-Z][\w'’-]+(?:\ [A-Z][\w'’-]+){{0,2}}))
  | (?P<plain>(?:[$€£¥₹]\ ?(?:{_AMOUNT})|(?:{_AMOUNT})\ ?(?:[€£円元%]|(?:usd|eur|gbp|dollars|euros)\b)
        |{_CLOCK}|{_MEASURE}|{_CALENDAR})(?!\d))
  | (?P<address>{_ADDRESS})
  | (?P<number>
        [+(]{{0,2}}\d(?:[\ \u00a0()./–-]{{0,3}}\d){{6,}}(?!:?\d)[a-z0-9]*
      | (?<![a-z0-9])(?=(?:[a-z_-]{{0,12}}\d){{4}})[a-z0-9\d]+(?:[_-][a-z0-9\d]+)*
      | (?-i:(?<![A-Za-z0-9])(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z0-9]{{6,}}(?![A-Za-z0-9]))
      | (?:(?<=\#)|(?<=number\ )|(?<=cvv\ )|(?<=cvc\ )|(?<=code\ ))[a-z-]{{0,6}}\d+[a-z0-9]*
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def mask(text: str, published: str = "", catalogue: Collection[str] | None = None) -> str:
    """Prices and times stay, and so does whatever stands in `published`, the business's own documents.

    Given the codes of a `catalogue`, even an empty one, the codes that name products stay too.
    """

    def hidden(match: re.Match[str]) -> str:
        kind = match.lastgroup or ""
        if kind == "plain" or _stands_in(match[kind], published):
            return match[0]
        is_code = kind in ("code", "number")
        if is_code and catalogue is not None and names_product(text, *match.span(kind), catalogue):
            return match[0]
        label = text[match.start() : match.start(kind)]
        return f"{label}[{'number' if kind == 'code' else kind}]"

    return _PARTS.sub(hidden, text)


def _stands_in(part: str, published: str) -> bool:
    return part in published and bool(re.search(rf"(?<![\w.@-]){re.escape(part)}(?![\w@])", published))
