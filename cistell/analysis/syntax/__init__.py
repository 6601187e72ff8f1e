"""Baskets filled by rules over a dependency tree, from a spaCy pipeline or from a corpus's columns."""

from cistell.analysis.syntax.analyser import SyntaxAnalyser

__all__ = ["SyntaxAnalyser"]
