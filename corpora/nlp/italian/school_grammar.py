"""Small words that a school grammar files otherwise than the tagger, as candidates for a place."""

from corpora.nlp.grammar import Analysis
from corpora.nlp.italian.old_forms import word_set

# The tagger calls these determiners.
ADJECTIVES_TOO = word_set("altro certo diverso numeroso stesso tale vario")
# And these prepositions.
ADVERBS_TOO = word_set("come contro dentro dietro dopo oltre presso sopra sotto su")
# These are conjunctions, unless they stand for an adverb that can open a clause too.
CONJUNCTIONS = word_set("come quando")
ADVERBS_THAT_OPEN_CLAUSES = CONJUNCTIONS | word_set("così dove onde ove quanto sì")
# With no noun to count, these are adverbs.
WORDS_OF_DEGREE = word_set("molto poco tanto troppo")


def in_place_of(target: Analysis, form: str, mended: Analysis) -> Analysis | None:
    """None for a word that it has no rule for."""
    target_lemma, target_category, _ = target
    lemma, category, morphology = mended
    if form in CONJUNCTIONS and target_lemma not in ADVERBS_THAT_OPEN_CLAUSES:
        return form, "SCONJ", ""
    if target_category == "ADV":
        is_an_adverb = form in WORDS_OF_DEGREE or (category == "ADP" and form in ADVERBS_TOO)
        return (form, "ADV", "") if is_an_adverb else None
    if target_category != "ADJ":
        return None
    if form in WORDS_OF_DEGREE and target_lemma not in WORDS_OF_DEGREE:
        return form, "ADV", ""
    return (lemma, "ADJ", morphology) if category == "DET" and lemma in ADJECTIVES_TOO else None
