"""Chains in a terminal, on a page and in a notebook."""

import json
import random
import re
import sys
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from browser import chromium
from chaining import chained

import cistell
from cistell import Document, Entity, Link, Mention, cli
from cistell.formats import to_dict
from cistell.formats.html import fragment, markup

STORY = chained(
    "[1 Ada] fed [2 [1:0.93 her] goat]. [2:0.4 It] bit [1 her], and [3 Emil] laughed at [2 it].\n"
)
STORY = replace(STORY, entities=[STORY.entities[0]._replace(name="Ada", type="person"), *STORY.entities[1:]])
MARKUP = (
    '</script></title><img src="x.png" onerror="window.ran = 1"><script>window.ran = 1</script> &amp; $x$'
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    def show(content, **options):
        path = tmp_path / "page.html"
        path.write_text(content, encoding="utf-8") if isinstance(content, str) else cistell.write(
            content, path
        )
        browser.open(path, **options)
        return browser

    yield show
    assert not browser.problems()


@pytest.mark.parametrize(
    ("terminal", "environment", "words", "coloured"),
    [
        (True, {}, [], True),
        (True, {"NO_COLOR": ""}, ["--to", "text"], True),
        (True, {"NO_COLOR": "1"}, [], False),
        (True, {"TERM": "dumb"}, [], False),
        (True, {}, ["-o", "out.txt"], False),
        (False, {}, [], False),
        (False, {}, ["--to", "ansi"], True),
    ],
)
def test_only_a_terminal_gets_colours(terminal, environment, words, coloured, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in ({"TERM": "xterm"} | environment).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    (tmp_path / "in.json").write_text(json.dumps(to_dict(chained("[1 Ada] fed [2 [1 her] goat]\x1b[2J."))))
    assert cli.main(["convert", "in.json", *words]) == 0
    out = (tmp_path / "out.txt").read_text("utf-8") if "-o" in words else capsys.readouterr().out
    assert re.sub("\x1b\\[[\\d;]+m", "", out).startswith("[Ada]1 fed [[her]1 goat]2\\x1b[2J.\n")
    assert ("\x1b" in out) == coloured
    if coloured:  # the outer mention gets its colour back, and the text after it has none
        assert "\x1b[0;35m[\x1b[0;36m[her]1\x1b[0;35m goat]2\x1b[0m" in out


class Reading(HTMLParser):
    """The text of some blocks, and the characters that each mention covers."""

    def __init__(self, blocks):
        super().__init__()
        self.text, self.open, self.covered = "", [], {}
        for block in blocks:
            self.feed(block)
            assert not self.open

    def handle_starttag(self, tag, attributes):
        if tag == "span":
            self.open.append((int(dict(attributes)["data-e"]), int(dict(attributes)["data-m"])))
            self.covered.setdefault(self.open[-1], set())

    def handle_endtag(self, tag):
        if tag == "span":
            self.open.pop()

    def handle_data(self, data):
        for mention in self.open:
            self.covered[mention].update(range(len(self.text), len(self.text) + len(data)))
        self.text += data


@pytest.mark.parametrize("seed", range(30))
def test_crossing_discontinuous_and_zero_mentions_cover_their_own_characters(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("ab <&\n🎉", k=seed * 2))

    def mention():
        edges = sorted(chance.choices(range(len(text) + 1), k=chance.choice([2, 2, 4])))
        return Mention(tuple(zip(edges[::2], edges[1::2], strict=True)), "")

    entities = [Entity(i, (mention(), mention(), mention())) for i in range(4)]
    read = Reading(markup.blocks(Document(text, entities=entities), markup.cuts(text, 3)))
    assert read.text == text
    assert read.covered == {
        (entity.id, i): {at for part in each.parts for at in range(*part)}
        for entity in entities
        for i, each in enumerate(entity.mentions)
    }


@pytest.mark.parametrize("unit", ["word ", "字"])
def test_an_enormous_line_is_cut_into_blocks(unit):
    ends = markup.cuts(unit * 50_000)
    assert ends[-1] == len(unit) * 50_000 and len(ends) > 2
    assert all(end % len(unit) == 0 for end in ends)


def test_pointing_and_clicking_follow_a_chain(show):
    page = show(STORY)
    assert page.texts(".cs-block") == [STORY.text]
    page.point('span[data-e="0"][data-m="1"]')
    assert page.texts("span.cs-pointed") == ["Ada", "her", "her"]
    assert re.search("Ada.*2 of 3.*confidence 93%.*person", page.texts(".cs-facts")[0])
    page.point('button[data-e="1"]', click=True)
    page.point('[data-step="1"]', click=True)
    assert page.texts("span.cs-chosen") == ["her goat", "It", "it"]
    assert page.texts(".cs-current") == page.texts(".cs-unsure") == ["It"]


def test_the_keyboard_reaches_everything(show):
    page = show(STORY)
    page.press("Tab", "ArrowRight", "ArrowRight", "Enter", "n")
    assert page.value("document.activeElement.textContent") == "It"
    page.press("p", "p")
    assert page.texts(".cs-current") == ["it"]
    page.press("Escape")
    assert not page.texts(".cs-chosen")
    page.press("Tab", "e", "m", "i")
    assert page.texts("li:not([hidden]) bdi") == ["Emil"]
    page.press("Tab", "Tab", "Enter")
    assert page.texts("span.cs-chosen") == ["Emil"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_themes_are_legible_and_every_mention_has_its_number(show, scheme):
    page = show(chained(" ".join(f"[{i} word]" for i in range(10))), scheme=scheme)
    colours = page.value("""[...document.querySelectorAll(".cs-text span")].map(span => {
        const [style, number] = [getComputedStyle(span), getComputedStyle(span.lastChild, "::after")];
        const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
        return [number.content, ...[style.backgroundColor, style.color, number.color].map(colour => {
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
            return [...canvas.getImageData(0, 0, 1, 1).data];
        })];
    })""")
    assert [re.sub(r"\D", "", row[0]) for row in colours] == [str(n) for n in range(1, 11)]
    for _, *row in colours:
        paper, *inks = (
            0.05 + sum(w * (c / 255) ** 2.2 for w, c in zip((0.2126, 0.7152, 0.0722), rgb, strict=False))
            for rgb in row
        )
        assert (paper > 0.5) == (scheme == "light")
        assert all(max(paper / ink, ink / paper) >= 4.5 for ink in inks)


@pytest.mark.parametrize("in_notebook", [False, True])
def test_markup_in_a_document_stays_text(show, in_notebook):
    mention = Mention(((0, len(MARKUP)),), MARKUP, kind=MARKUP)
    entity = Entity(0, (mention,), MARKUP, MARKUP, hypernyms=(MARKUP,))
    document = Document(MARKUP, MARKUP, entities=[entity], links=[Link(MARKUP, 0, 0)])
    page = show(f"<!doctype html><meta charset=utf-8>{fragment(document)}" if in_notebook else document)
    page.point(".cs-text span", click=True)
    assert page.texts(".cs-block") == page.texts("h2") == [MARKUP]
    assert page.value("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]


def test_fragments_keep_to_themselves(show):
    other = chained("[1 Noor] lost [1 her] key.")
    page = show(
        f"<!doctype html><meta charset=utf-8><p><span>Plain</span></p>{fragment(other)}{fragment(STORY)}"
    )
    page.point(".cs-text span", click=True)
    page.press("n")
    assert page.texts("span.cs-chosen") == ["Noor", "her"] and page.texts(".cs-current") == ["her"]
    assert page.value("getComputedStyle(document.querySelector('p span')).borderStyle") == "none"
    assert not page.value("document.querySelector('[id]')")


@pytest.mark.parametrize("documents", [[], [Document("")], [Document("Fog.", "a"), STORY]])
def test_a_page_has_a_view_for_each_document(show, documents):
    page = show(documents)
    page.press("Tab", "ArrowRight", "Enter", "n")
    assert page.texts(".cs-text") == [document.text for document in documents]


@pytest.mark.slow
def test_a_novel_stays_quick(show):
    paragraph = "[1 Ada] fed [N [1 her] goat] by the old mill. [N It] bit [1 her], "
    paragraph += "and [2 Emil] laughed until [2 he] was out of breath.\n\n"
    page = show(chained("".join(paragraph.replace("N", str(10 + i)) for i in range(10_000))))
    page.ask("Performance.enable", timeDomain="threadTicks")
    page.point(".cs-text span", click=True)
    page.press("p")
    page.settle()
    assert "30000 of 30000" in page.texts(".cs-facts")[0]
    assert 0 < page.value("document.querySelector('.cs-current').getBoundingClientRect().top") < 600
    metrics = {each["name"]: each["value"] for each in page.ask("Performance.getMetrics")["metrics"]}
    assert metrics["TaskDuration"] < 3
