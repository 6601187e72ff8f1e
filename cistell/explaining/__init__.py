"""Why two mentions were linked, or were not."""

from cistell.document import Document
from cistell.errors import CistellError
from cistell.explaining.conversation import by_conversation
from cistell.explaining.explanation import Explanation, Verdict
from cistell.explaining.naming import Name, basket_at, locate, missing
from cistell.explaining.reasons import Decisions
from cistell.resolver import Resolver

__all__ = ["Explanation", "Verdict", "explain"]


def explain(resolver: Resolver, text: str | Document, first: Name, second: Name | None = None) -> Explanation:
    """Resolve the text, and say why two mentions share an entity or do not; or why one joined what it did.

    Name a mention by its words (`"she"`), by its words and their occurrence counted from 1 (`("she", 2)`),
    by its character offsets (`(12, 15)`), or pass a `Mention`.
    """
    document = Document(text) if isinstance(text, str) else text
    spans = [locate(document.text, name) for name in (first, second) if name is not None]
    baskets = next(resolver.analyse([document]))
    rows = []
    for span in spans:
        if (row := basket_at(baskets, span)) is None:
            return Explanation(Verdict.NOT_A_MENTION, missing(baskets, span), resolver.config.growth.strategy)
        rows.append(row)
    if len(set(rows)) < len(rows):
        mention = baskets.mention(rows[0])
        raise CistellError(
            f"Both names point to the one mention {mention.text[:60]!r} at {mention.start}-{mention.end}. "
            'Say which occurrence you mean: she#2 for the second "she", or ("she", 2) in Python.'
        )
    decisions = Decisions(resolver, baskets)
    rows.sort()
    if stated := by_conversation(decisions, rows):
        return stated
    return decisions.of_mention(*rows) if len(rows) == 1 else decisions.of_pair(*rows)
