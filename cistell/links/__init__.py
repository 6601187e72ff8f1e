"""What a text's own structure says of its mentions."""

from cistell.analysis import Analyser
from cistell.baskets import Baskets
from cistell.config import Config
from cistell.growth import Evidence, Links


def completed(baskets: Baskets, analyser: Analyser, config: Config) -> Baskets:
    return baskets


def decided(evidence: Evidence, links: Links, config: Config) -> Links:
    return links
