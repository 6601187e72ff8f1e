"""An HTML body as the plain text that a mail program would make of it, with `>` before what is quoted."""

import re
from html.parser import HTMLParser

MAX_QUOTING = 200

_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "hr", "pre", "blockquote"}
_LINES = {"div", "tr", "li", "dt", "dd", "section", "article", "header", "footer", "center", "address"}
_UNSEEN = {"style", "script", "title", "xml", "template"}
_EMPTY = {"br", "hr", "img", "meta", "link", "input", "col", "area", "base", "wbr"}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._line: list[str] = []
        self._quotes: list[bool] = []
        self._depth = self._preformatted = 0
        self._unseen: list[str] = []
        self._tight = False

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = " ".join("".join(self._line).split())
        if line or even_if_empty:
            self.lines.append(f"{'>' * min(self._depth, MAX_QUOTING)} {line}".strip())
        self._line.clear()

    def _edge(self, tag: str) -> None:
        if tag in _PARAGRAPHS or tag in _LINES:
            self.end_line()
            self.end_line(even_if_empty=tag in _PARAGRAPHS and not (tag == "p" and self._tight))
        elif tag in ("td", "th"):
            self._line.append(" ")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        style, kind = (dict(attrs).get(name) or "" for name in ("style", "class"))
        if self._unseen:
            self._unseen += [tag] * (tag == self._unseen[0])
        elif tag in _UNSEEN or (tag in ("div", "span", "table") and _HIDDEN.search(style)):
            self._unseen.append(tag)
        elif tag == "br":
            self.end_line(even_if_empty=True)
        else:
            if tag == "p":
                self._tight = kind.endswith(("MsoNormal", "MsoPlainText"))  # Word's paragraphs are lines
            self._edge(tag)
            self._preformatted += tag == "pre"
            if tag == "blockquote":
                # Gmail's button for indenting makes a blockquote with no bar at its side.
                self._quotes.append(not re.search(r"border:\s*none;\s*padding:\s*0", style))
                self._depth += self._quotes[-1]

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
        elif tag not in _EMPTY:
            self._edge(tag)
            self._preformatted -= tag == "pre" and self._preformatted > 0
            if tag == "blockquote" and self._quotes:
                self._depth -= self._quotes.pop()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            first, *others = data.split("\n") if self._preformatted else [data]
            self._line.append(first)
            for line in others:
                self.end_line(even_if_empty=True)
                self._line.append(line)


def plain(html: str) -> str:
    parser = _Text()
    # Word's conditional sections are no HTML, and some versions of the parser stop at them.
    parser.feed(re.sub(r"<!\[[^<>]*>", "", html))
    parser.close()
    parser.end_line()
    return "\n".join(parser.lines)
