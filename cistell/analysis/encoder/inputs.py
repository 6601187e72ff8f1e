"""What the reader is told of each word, besides the encoder's vector."""

import numpy as np

from cistell.words import Ints, Words, times_seen

N_INPUTS = 13
N_CODES = 32


def _shape(form: str) -> int:
    if form.isalpha():
        return 0 if form.islower() else 1 if form.istitle() else 2 if form.isupper() else 3
    digits, letters = any(map(str.isdigit, form)), any(map(str.isalpha, form))
    return 4 + digits + 2 * letters + 2 * (letters and not form.islower())


def word_inputs(words: Words) -> Ints:
    """One row of N_INPUTS codes per token, each below N_CODES."""
    earlier = times_seen(words.lemma)
    later = np.bincount(words.lemma)[words.lemma] - earlier - 1
    bigrams = np.unique(words.lemma * len(words) + np.roll(words.lemma, 1), return_inverse=True)[1]
    bigram_recurs = np.bincount(bigrams)[bigrams] > 1
    opens = np.diff(words.paragraph, prepend=-1) > 0
    # A capital means little in a word that is also written without one, or in a text that has none.
    also_lower = np.bincount(words.form, ~words.capitalised)[words.form] > 0
    case = np.where(words.capitalised.any(), words.capitalised + 2 * also_lower, 4)
    return np.column_stack(
        [
            np.array([_shape(form) for form in words.spellings])[words.spelling],
            case,
            words.word_class,
            *(words.listed(field) for field in ("person", "gender", "number", "entity_type")),
            words.listed("name_gender") + 4 * words.capitalised,
            words.listed("saying") + 2 * (words.listed("noun") >= 0) + 4 * (words.listed("verb") >= 0),
            4 * np.minimum(earlier, 3) + np.minimum(later, 3),
            bigram_recurs + 2 * np.roll(bigram_recurs, -1),
            opens + 2 * np.roll(opens, -1),
            words.quotation > 0,
        ]
    )
