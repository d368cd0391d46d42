"""Chooses among an English word's readings in the dictionary, by the tagger's view of its place."""

from corpora.nlp import chances
from corpora.nlp.english import lexicon, old_forms
from corpora.nlp.grammar import Analysis, TaggedToken

PROPER_NOUNS = ("NNP", "NNPS")
# The dictionary misses some readings, so one that it lacks is only this much less likely.
UNLISTED = 0.1
# It misses most where nouns, adjectives and participles do each other's work: “a key witness”.
UNLISTED_NOUN_OR_ADJECTIVE = 0.3
NOUNS_AND_ADJECTIVES = ("NN", "NNS", "JJ")
# How much likelier a candidate is to have its target's category, and then its morphology too.
SAME_CATEGORY = 8
SAME_MORPHOLOGY = 3
TAGGER = "tagger"
CAUTION = 2


def mend(token: TaggedToken, tagged: Analysis) -> Analysis:
    """The tagger's reading, if the dictionary has it. Else the likeliest."""
    if token.shown.tag_ in _listed(token) or not _is_open_to_doubt(token):
        return tagged
    likelihoods = _likelihoods(token, tagged)
    return max(likelihoods, key=likelihoods.__getitem__)


def weigh(token: TaggedToken, tagged: Analysis) -> dict[Analysis, float]:
    return _likelihoods(token, tagged) if _is_open_to_doubt(token) else {}


def in_place_of(target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
    """The likeliest reading, given that the target's own fits this place."""
    _, category, morphology = target
    if mended[1:] == (category, morphology) or not _is_open_to_doubt(token):
        return mended
    likelihoods = _likelihoods(token, mended)
    for reading in likelihoods:
        if reading[1] == category:
            likelihoods[reading] *= SAME_CATEGORY
        if reading[1:] == (category, morphology):
            likelihoods[reading] *= SAME_MORPHOLOGY
    return max(likelihoods, key=likelihoods.__getitem__)


def _listed(token: TaggedToken) -> dict[str, str]:
    """The tags that it can have, each with its lemma."""
    written, shown = token.written.lower_, token.shown.lower_
    tags = lexicon.tags(shown) or lexicon.guesses(shown)
    if written != shown and old_forms.VERB_ENDING.search(written):
        # “Thrusteth” is a verb, though “thrusts” may be a noun.
        return {tag: lemma for tag, lemma in tags.items() if tag.startswith("VB")}
    return tags


def _is_open_to_doubt(token: TaggedToken) -> bool:
    """The dictionary knows nothing of names, auxiliaries or other function words."""
    shown = token.shown
    if not (shown.is_alpha and _listed(token) and token.nlp.has_pipe(TAGGER)):
        return False
    if shown.tag_ in PROPER_NOUNS:
        return shown.is_lower
    return shown.tag_ in lexicon.MEANINGS and shown.pos_ in ("NOUN", "VERB", "ADJ", "ADV")


def _likelihoods(token: TaggedToken, analysis: Analysis) -> dict[Analysis, float]:
    """Of the dictionary's readings, and of the analysis that the token has so far."""
    lemmas, of_tags = _listed(token), _chances(token)
    likelihoods = {
        (lemma, *lexicon.MEANINGS[tag]): of_tags.get(tag, 0) for tag, lemma in lemmas.items()
    }
    tag = token.shown.tag_
    if analysis[1] == token.shown.pos_ and tag not in PROPER_NOUNS:
        likelihoods[analysis] = max(
            likelihoods.get(analysis, 0), of_tags[tag] * _trust(tag, lemmas)
        )
    return likelihoods


def _trust(tag: str, listed: dict[str, str]) -> float:
    if tag in listed:
        # Enough to win against the dictionary's lemma for the same reading.
        return 1.5
    category, _ = lexicon.MEANINGS[tag]
    if category == "VERB" and any(lexicon.MEANINGS[each][0] == category for each in listed):
        # It has all the forms of a verb that it knows: “swam” is no present.
        return 0
    if listed.keys() == {"JJ"}:
        # Few adjectives do a noun's work, and verse has many that the tagger never met: “drowsy”.
        return UNLISTED
    if tag in NOUNS_AND_ADJECTIVES and listed.keys() & {*NOUNS_AND_ADJECTIVES, "VBN", "VBG"}:
        return UNLISTED_NOUN_OR_ADJECTIVE
    return UNLISTED


def _chances(token: TaggedToken) -> dict[str, float]:
    """How likely the tagger finds each of its tags."""
    of_tags = chances.of_labels(token, TAGGER, CAUTION).tolist()
    return dict(zip(chances.labels(token.nlp, TAGGER), of_tags, strict=True))
