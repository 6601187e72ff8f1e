"""Documents with chains, from a short notation."""

import re

from cistell import Document, Entity, Mention


def chained(marked):
    """`[1 Ada] fed [2 [1:0.8 her] goat]`: an entity's number, perhaps a confidence, and the mention."""
    text, opened, spans = "", [], {}
    for found in re.finditer(r"\[(\d+)(?::([\d.]+))? |(\])|(.)", marked, re.DOTALL):
        if found[1]:
            opened.append((found[1], found[2] and float(found[2]), len(text)))
        elif found[3]:
            number, confidence, start = opened.pop()
            mention = Mention(((start, len(text)),), text[start:], confidence=confidence)
            spans.setdefault(number, []).append(mention)
        else:
            text += found[4]
    chains = [tuple(sorted(spans[number], key=Mention.order)) for number in sorted(spans)]
    return Document(text, entities=[Entity(i, chain) for i, chain in enumerate(chains)])
