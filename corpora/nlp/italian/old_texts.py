"""An Italian text as its tagger reads it best: in whole, modern words."""

from functools import lru_cache
from typing import TYPE_CHECKING

from corpora.nlp.grammar import in_case_of
from corpora.nlp.italian import conjugation, old_forms, word_lists

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

HIDDEN = ""
# The tagger does not know these words, and is shown others that stand in the same places.
STAND_INS = old_forms.table("""
    allotta=allora ché=perché cotesta=questa cotesto=questo cotale=tale cotali=tali cotanto=tanto
    coteste=queste cotesti=questi meco=me teco=te seco=sé
    dintorno=intorno ella=lei guari=molto indarno=invano infino=fino ivi=lì poscia=poi quinci=qui
    quici=qui quivi=lì sù=lassù testé=ora tosto=subito unque=mai
""")
# Words that have taken in a pronoun, which the tagger can do without.
FUSED = old_forms.table("nol=non sen=si ten=ti") | word_lists.pairs("verbs_with_pronouns")
# A stand-in's lemma is not theirs.
KEEP_THEIR_LEMMAS = frozenset([*STAND_INS, "sì", "ond'"])
# These are also nouns, which an article shows: “lo sol”, “le dee”.
UNLESS_NOUNS = old_forms.table("sol=solo fora=sarebbe dee=deve ond'=dove")
# What these are short for after an article.
NOUNS = old_forms.table("fin=fine sol=sole ond'=onde")
ARTICLES = old_forms.word_set("""
    'l il lo la l' i gli le un del dello dell' delle al allo all' alle dal dallo dall' dalle
    nel nello nell' nelle col sul sull' sulle
""")
PLURAL_ARTICLES = old_forms.word_set(
    "i li dei de' ai a' dai da' nei ne' coi co' miei tuoi suoi nostri vostri"
)
IRREGULAR_PLURALS = old_forms.table("piè=piedi")
# Old texts write “de la” for “della”.
BEFORE_AN_ARTICLE = old_forms.table("de=di ne=in")
# Before these, “s'” is “se” and not “si”.
SUBJECTS = old_forms.word_set("io i' ei el elli ella elle egli")
FIRST_PERSON = "Mood=Ind|Number=Sing|Person=1"


def modernise(text: "Doc") -> list[str]:
    forms = [token.text for token in text]
    for token in text:
        if token.text == "'":
            _join_apostrophe(token, forms)
    modern = [_modern(form) for form in forms]
    shown = [at for at, form in enumerate(forms) if form != HIDDEN]
    words = ["", *(forms[at].lower() for at in shown), ""]
    for place, at in enumerate(shown):
        if in_context := _in_context(*words[place : place + 3]):
            modern[at] = in_case_of(forms[at], in_context)
    return modern


def _join_apostrophe(apostrophe: "Token", forms: list[str]) -> None:
    """The tokeniser cuts off the apostrophe of “'l” and of “vid' io”, as if it were a quote."""
    at = apostrophe.i
    before = forms[at - 1] if at > 0 and not apostrophe.nbor(-1).whitespace_ else ""
    after = forms[at + 1] if at + 1 < len(forms) and not apostrophe.whitespace_ else ""
    if before.isalpha() and old_forms.is_shortened(before.lower() + "'"):
        forms[at - 1 : at + 1] = before + "'", HIDDEN
    elif after.isalpha() and old_forms.is_shortened("'" + after.lower()):
        forms[at : at + 2] = HIDDEN, "'" + after


def _clipped_plural(previous: str, word: str) -> str | None:
    """After a plural article, “fior” is “fiori”."""
    if previous not in PLURAL_ARTICLES:
        return None
    if not old_forms.CLIPPED.fullmatch(word):
        return IRREGULAR_PLURALS.get(word)
    is_clipped = old_forms.modern_spelling(word) != word
    return word + "i" if is_clipped and conjugation.is_listed(word + "i") else None


def _in_context(previous: str, word: str, following: str) -> str | None:
    """The modern form of a word that is old in some places only."""
    if word in BEFORE_AN_ARTICLE and following in ("lo", "la", "le", "li", "l'"):
        return BEFORE_AN_ARTICLE[word]
    if word in NOUNS and previous in ARTICLES:
        return NOUNS[word]
    if word in UNLESS_NOUNS:
        return word if previous in ARTICLES else UNLESS_NOUNS[word]
    if word == "onde" and not previous[:1].isalpha():
        return "dove"
    # The “sì” that means yes stands alone.
    if word == "sì" and following[:1].isalpha():
        return "così"
    if word == "s'" and following in SUBJECTS:
        return "se"
    if word.endswith("'") and following in ("io", "i'"):
        return _first_person(word)
    if previous == "io" and (imperfect := _first_person_of_imperfect(word)):
        return imperfect
    return _clipped_plural(previous, word)


def _first_person_of_imperfect(word: str) -> str | None:
    """It once ended as the third does: “io era”, “io vedea”."""
    modern = old_forms.modern_spelling(word)
    is_imperfect = any(
        verb.tense == conjugation.IMPERFECT for verb in conjugation.finite_verbs(modern)
    )
    return modern[:-1] + "o" if is_imperfect and modern.endswith("a") else None


def _first_person(elided: str) -> str | None:
    """Before “io”, “diss'” is “dissi” and “cred'” is “credo”."""
    stem = old_forms.modern_spelling(elided)[:-1]
    for form in filter(conjugation.is_listed, (stem + "i", stem + "o")):
        morphologies = (verb.analysis[2] for verb in conjugation.finite_verbs(form))
        if any(FIRST_PERSON in morphology for morphology in morphologies):
            return form
    return None


@lru_cache(maxsize=100_000)
def _modern(form: str) -> str:
    word = form.lower()
    spelling = old_forms.modern_spelling(word)
    if form != word and not old_forms.is_sure(word):
        # It may be a name.
        return form
    return in_case_of(form, STAND_INS.get(spelling) or FUSED.get(word) or spelling)
