import csv
import io
import random
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from cistell.tables import Figure, Table, printable, render

TABLE = Table(
    ["Corpus", "Words", "F1", "p"],
    [["日本語", 12345, 61.236, Figure(0.0004, "<0.001")], ["é", 7, -2.0, None]],
    "Sizes",
    ["A note."],
)
SIGNS = [*"a1 _*`[]()<>|\\&#$%{}~^=+-@;,\"'.!\n\r\t\x1b\u202e", "<script>", "&amp;", "](x)", "\\input"]


def awkward(count=150):
    draw = random.Random(0)
    return ["".join(draw.choices(SIGNS, k=draw.randint(1, 7))) + "z" for _ in range(count)]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts += [data] if data.strip() else []


def test_text_is_aligned_as_a_terminal_shows_it():
    assert str(TABLE).splitlines() == [
        "Sizes",
        "",
        "Corpus   Words     F1       p",
        "日本語  12,345  61.24  <0.001",
        "é            7  -2.00",
        "",
        "A note.",
    ]


def test_csv_has_bare_numbers():
    assert TABLE.csv() == "Corpus,Words,F1,p\n日本語,12345,61.236,0.0004\né,7,-2.0,"


@pytest.mark.parametrize("separator", ",;")
def test_no_csv_cell_is_a_formula(separator):
    lines = Table(["=a"], [[text] for text in awkward()]).csv()
    cells = [cell for row in csv.reader(io.StringIO(lines), delimiter=separator) for cell in row]
    assert len(cells) > 150 and not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("style", ["markdown", "html"])
def test_text_reads_back_unchanged_from_markup(style):
    texts = awkward()
    markup = getattr(Table(["<b>"], [[text] for text in texts], "*a*", texts), style)()
    if style == "markdown":
        markup = MarkdownIt().enable(["table", "strikethrough"]).render(markup)
    page = Page(markup)
    assert page.texts == ["*a*", "<b>", *map(printable, texts * 2)]
    assert page.tags <= {"h2", "p", "strong", "div", "table", "thead", "tbody", "tr", "th", "td"}


def test_latex_holds_no_command_of_the_text():
    lines = Table(["a"], [[text] for text in awkward()]).latex().splitlines()[6:-3]
    harmless = r"\\text(backslash|asciitilde|asciicircum|bar|less|greater)\{\}|\\[&%$#_{}]|\{[][*]\}| \\\\$"
    assert len(lines) == 150
    assert not re.search(r"[][\\&%$#_{}~^]", "".join(re.sub(harmless, "", line) for line in lines))
    assert "\\begin{tabular}{lrrr}" in TABLE.latex()


def test_nothing_reaches_the_terminal_as_a_control():
    assert render([Table(["\x1b[2J"], [["a\u202eb\nc\ud800"]])], "text") == "\\x1b[2J\na\\u202eb c\\ud800"


def test_a_page_holds_every_table():
    page = render([TABLE, TABLE], "html", "<Title>")
    assert page.count("<table>") == 2 and Page(page).texts.count("<Title>") == 2
