"""What is known of a language's words: lists and tables in `features/<code>/`, and one small module."""

from cistell.languages.language import Entry, Language, load_language
from cistell.languages.typography import normalise
from cistell.languages.wordnet import WordNet

__all__ = ["Entry", "Language", "WordNet", "load_language", "normalise"]
