"""Lemmas from simplemma's lists, in the languages that it has."""

from functools import lru_cache

from corpora.words import CONTENT
from studies import languages

# The Italian list lacks “lavoro”, and gives its plural to the rare “lavorio”.
CORRECTIONS = {(languages.ITALIAN, "lavori"): "lavoro"}


def look_up(form: str, language: str) -> str:
    """The form itself, where there is no list or the list lacks it."""
    import simplemma

    if corrected := CORRECTIONS.get((language, form.lower())):
        return corrected
    lemmatiser = languages.profile(language).lemmatiser
    return simplemma.lemmatize(form, lemmatiser) if lemmatiser and form else form


@lru_cache(maxsize=100_000)
def best_lemma(form: str, tagged: str, category: str, language: str) -> str:
    """spaCy sees the context, but invents lemmas for rare forms, which simplemma looks up."""
    import simplemma

    profile = languages.profile(language)
    # The Italian pipeline gives `aprire lo` for aprirlo.
    lemma = tagged.partition(" ")[0] or form
    if not profile.lemmatiser or category == "PROPN" or category not in CONTENT:
        return lemma
    if not simplemma.is_known(form, profile.lemmatiser):
        return lemma
    # German has the noun Essen and the verb essen.
    keeps_capital = category == "NOUN" and profile.capitalises_nouns
    looked_up = look_up(form if keeps_capital else form.lower(), language)
    # spaCy leaves a rare verb as it is, and a clipped noun too: traditor for traditore.
    gave_up = lemma.lower() == form.lower() and (category == "VERB" or looked_up[:-1] == lemma)
    return looked_up if gave_up or not simplemma.is_known(lemma, profile.lemmatiser) else lemma
