"""How far annotators agree on markables, chains, attributes and link types."""

from collections.abc import Iterable, Mapping

from cistell.agreement.alignment import MATCHES, align
from cistell.agreement.results import Agreement
from cistell.document import Document
from cistell.errors import CistellError, unknown

__all__ = ["MATCHES", "Agreement", "agree"]


def agree(
    annotators: Mapping[str, Iterable[Document]] | Iterable[Iterable[Document]],
    *,
    match: str = "exact",
    exclusive: bool = False,
) -> Agreement:
    """Compare the documents of two or more annotators, who are named by a mapping or else numbered.

    `match` says when two markables are one: exact, head or overlap. With `exclusive`, a markable is left
    out of the chain that labels it.
    """
    if match not in MATCHES:
        raise unknown("match", match, MATCHES)
    named = annotators.items() if isinstance(annotators, Mapping) else enumerate(annotators, 1)
    work = {str(name): [own] if isinstance(own, Document) else list(own) for name, own in named}
    if len(work) < 2:
        raise CistellError("Agreement needs two annotators or more. Give each one's documents apart.")
    if not all(isinstance(document, Document) for own in work.values() for document in own):
        raise CistellError("Give each annotator's documents, as in {'ann': cistell.read('ann/'), ...}.")
    return Agreement.of(list(work), align(work, match), match, exclusive)
