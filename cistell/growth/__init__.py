"""How baskets grow into entities. A strategy gives each basket the earlier one through which it joins."""

from cistell.growth import baselines, matches, pooled
from cistell.growth.evidence import Evidence
from cistell.growth.strategy import STRATEGIES, Links, Strategy
from cistell.growth.vetoes import VETOES

__all__ = ["STRATEGIES", "VETOES", "Evidence", "Links", "Strategy", "baselines", "matches", "pooled"]
