"""A page for reading chains in their text. It holds its own style and script, and asks for nothing else."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import chain, islice

from cistell.document import Document
from cistell.formats.catalogue import Format, LeftOut
from cistell.formats.html.markup import blocks, cuts, entity_items, listing, view


@cache
def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _assets() -> str:
    return f"<style>{_asset('viewer.css')}</style><script>{_asset('viewer.js')}</script>"


def _view(document: Document) -> str:
    text = "".join(blocks(document, cuts(document.text)))
    return view(document.id, text, listing("Entities", entity_items(document)))


def fragment(document: Document) -> str:
    """The view as a piece of another page, such as a notebook. Several on one page keep to themselves."""
    return _assets() + _view(document)


def page(title: str, body: Iterable[str]) -> Iterator[str]:
    """A whole page around this markup. The browser is told to run no other script, and to fetch nothing."""
    script = b64encode(sha256(_asset("viewer.js").encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    yield (
        '<!doctype html>\n<html><head><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f'<title>{escape(title)}</title>{_assets()}</head>\n<body class="cistell-page">\n'
    )
    yield from (f"{part}\n" for part in body)
    yield "</body></html>\n"


def write(documents: Iterable[Document], left_out: LeftOut) -> Iterator[str]:
    remaining = iter(documents)
    opening = list(islice(remaining, 2))
    title = f"{opening[0].id} · Cistell" if len(opening) == 1 else "Cistell"
    yield from page(title, map(_view, chain(opening, remaining)))


FORMAT = Format("html", (".html", ".htm"), "a page for following chains, in one file", None, write)
