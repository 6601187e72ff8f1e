"""What the build of a text says of its mentions: typed links, split antecedents, and the terms of an article.

The rules read the text before baskets grow, and correct the strategy's links afterwards. They correct only
`pooled`: the thesis's strategies and the baselines stay as the thesis defines them.
"""

from cistell.baskets import Baskets
from cistell.config import Config
from cistell.growth import STRATEGIES, Evidence, Links
from cistell.links.abbreviations import find_abbreviations
from cistell.links.conventions import NAMINGS, link_words, load_scheme
from cistell.links.deixis import find_deixis
from cistell.links.groups import point_plurals
from cistell.links.numbering import find_numbered
from cistell.links.regrowth import Regrowth
from cistell.links.renaming import find_renamings
from cistell.links.sketch import Sketch
from cistell.links.sortal import point_sortals

_CORRECTED = "pooled"


def completed(baskets: Baskets, config: Config) -> Baskets:
    """The baskets with their ties, and with the mentions that those need."""
    strategy = config.growth.strategy
    if not link_words(baskets.words.language) or not STRATEGIES[strategy].needs_memory:
        return baskets
    s = Sketch(baskets, load_scheme(config.scheme))
    find_abbreviations(s)
    if s.scheme.biomedical:
        find_numbered(s)
    find_renamings(s)
    find_deixis(s)
    return s.finished((*NAMINGS, *s.scheme.joins) if strategy == _CORRECTED else ())


def decided(evidence: Evidence, links: Links, config: Config) -> Links:
    """The strategy's links, typed, and changed so that the ties hold as the scheme wants."""
    baskets, scheme = evidence.baskets, load_scheme(config.scheme)
    if baskets.ties is None:
        return links
    grown = Regrowth(baskets, links)
    if config.growth.strategy == _CORRECTED:
        grown.unite()
        grown.free_deictics()
        grown.join(scheme.joins)
        grown.part(scheme.parts)
        s = Sketch(baskets, scheme)
        if scheme.biomedical:
            point_sortals(s, grown)
        point_plurals(s, grown)
    return grown.links()
