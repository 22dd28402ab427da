import re

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from context_store.reading.html import cell_text, markdown
from graph_engine.conversations.readers.bodies import read_body

OPENINGS = ["<div>", "<b>", "<FONT size=2>", "<ul><li>", "<table><tr><td>", "<blockquote>", "<o:p>", "<t{}>"]


@pytest.mark.parametrize("opening", OPENINGS)
def test_every_word_is_kept_however_many_tags_are_left_open(opening):
    html = "<div>" + "".join(f"{opening.format(n)}w{n} " for n in range(1100)) + "<br>"
    for text in (markdown(html), cell_text(html), read_body(html)[0]):
        assert re.findall(r"w(\d+)", text) == [str(n) for n in range(1100)]


def test_quotes_are_marked_only_to_a_depth_of_a_hundred():
    lines = markdown("<blockquote>word " * 500).splitlines()
    assert max(line.count(">") for line in lines) == 100


def test_what_follows_the_open_tags_keeps_its_form():
    rest = (
        '<h2>Returns</h2><script>x()</script><p>$19<sup>99</sup> <a href="/r">here</a>, 3<font>0</font></p>'
    )
    assert markdown("<div><font>" * 1100 + rest) == markdown(rest) != ""


@pytest.mark.parametrize("opening", ["<!-- ", '<a href="x>', "<a href='x>", "<M "])
def test_what_never_ends_does_not_take_the_rest_with_it(opening):
    assert "refund me" in markdown(f"<p>Hello {opening}refund me")


def test_what_does_end_is_still_markup():
    html = """<p title="a='b">It's <!-- <b> -->x="1" <a href="/r?q=">here</a></p>"""
    assert markdown(html) == """It's x="1" [here](/r?q=)"""


def test_a_part_of_a_pdf_page_that_is_passed_over_draws_a_warning(store, folder, tmp_path):
    writer = PdfWriter()
    page, content = writer.add_blank_page(200, 200), ContentStream(None, writer)
    font = DictionaryObject(
        {NameObject("/F1"): DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})}
    )
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): font})
    content.set_data(b"BT /F1 12 Tf (Open daily) Tj ET /Lost Do")
    page.replace_contents(content)
    writer.write(tmp_path / "a.pdf")
    added = store.add(folder({"shop/a.pdf": (tmp_path / "a.pdf").read_bytes()}))
    assert "part of a page could not be read" in added.warnings[0].message
