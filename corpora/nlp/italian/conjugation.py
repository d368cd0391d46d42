"""The verbs that an Italian form can be, going by its ending and simplemma's list."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from corpora.nlp import lemmas
from corpora.nlp.grammar import Analysis
from corpora.nlp.italian import word_lists
from studies.languages import ITALIAN

PRESENT = "Mood=Ind|Tense=Pres"
IMPERFECT = "Mood=Ind|Tense=Imp"
PAST = "Mood=Ind|Tense=Past"
FUTURE = "Mood=Ind|Tense=Fut"
CONDITIONAL = "Mood=Cnd|Tense=Pres"
SUBJUNCTIVE = "Mood=Sub|Tense=Pres"
IMPERFECT_SUBJUNCTIVE = "Mood=Sub|Tense=Imp"
IMPERATIVE = "Mood=Imp|Tense=Pres"
PERSONS = [f"Number={number}|Person={person}" for number in ("Sing", "Plur") for person in "123"]

# For each ending, the tenses and persons that have it.
Paradigm = dict[str, list[tuple[str, str]]]


def _paradigm(*rows: tuple[str, str]) -> Paradigm:
    """A row is a tense and its six persons, with a dash for one that it lacks."""
    paradigm: Paradigm = {}
    for tense, endings in rows:
        for person, ending in zip(PERSONS, endings.split(), strict=True):
            paradigm.setdefault(ending, []).append((tense, person))
    return paradigm


# Likelier tenses come first.
ENDINGS = {
    "are": _paradigm(
        (PRESENT, "o i a iamo ate ano"),
        (IMPERFECT, "avo avi ava avamo avate avano"),
        (PAST, "ai asti ò ammo aste arono"),
        (FUTURE, "erò erai erà eremo erete eranno"),
        (CONDITIONAL, "erei eresti erebbe eremmo ereste erebbero"),
        (SUBJUNCTIVE, "i i i iamo iate ino"),
        (IMPERFECT_SUBJUNCTIVE, "assi assi asse assimo aste assero"),
        (IMPERATIVE, "- a - iamo ate -"),
    ),
    "ere": _paradigm(
        (PRESENT, "o i e iamo ete ono"),
        (IMPERFECT, "evo evi eva evamo evate evano"),
        (PAST, "ei esti é emmo este erono"),
        (PAST, "etti - ette - - ettero"),
        (FUTURE, "erò erai erà eremo erete eranno"),
        (CONDITIONAL, "erei eresti erebbe eremmo ereste erebbero"),
        (SUBJUNCTIVE, "a a a iamo iate ano"),
        (IMPERFECT_SUBJUNCTIVE, "essi essi esse essimo este essero"),
        (IMPERATIVE, "- i - iamo ete -"),
    ),
    "ire": _paradigm(
        (PRESENT, "o i e iamo ite ono"),
        (IMPERFECT, "ivo ivi iva ivamo ivate ivano"),
        (PAST, "ii isti ì immo iste irono"),
        (FUTURE, "irò irai irà iremo irete iranno"),
        (CONDITIONAL, "irei iresti irebbe iremmo ireste irebbero"),
        (SUBJUNCTIVE, "a a a iamo iate ano"),
        (IMPERFECT_SUBJUNCTIVE, "issi issi isse issimo iste issero"),
        (IMPERATIVE, "- i - iamo ite -"),
    ),
}
# On a stem that the infinitive lacks: vorrò, vidi.
SHORTENED_STEM_ENDINGS = _paradigm(
    (FUTURE, "rò rai rà remo rete ranno"),
    (CONDITIONAL, "rei resti rebbe remmo reste rebbero"),
)
STRONG_PAST_ENDINGS = _paradigm((PAST, "i - e - - ero"))
# The forms that no ending explains.
IRREGULAR = {
    "essere": _paradigm(
        (PRESENT, "sono sei è siamo siete sono"),
        (IMPERFECT, "ero eri era eravamo eravate erano"),
        (PAST, "fui fosti fu fummo foste furono"),
        (PAST, "- - fue - - furo"),
        (SUBJUNCTIVE, "sia sia sia siamo siate siano"),
        (SUBJUNCTIVE, "- - - - - sieno"),
        (IMPERFECT_SUBJUNCTIVE, "fossi fossi fosse fossimo foste fossero"),
        (IMPERATIVE, "- sii - - siate -"),
    ),
    "avere": _paradigm((PRESENT, "ho hai ha - - hanno"), (IMPERATIVE, "- abbi - - - -")),
    "dovere": _paradigm((PRESENT, "devo devi deve dobbiamo dovete devono")),
    "sapere": _paradigm((PRESENT, "so sai sa - - sanno"), (IMPERATIVE, "- sappi - - - -")),
    "bere": _paradigm((PRESENT, "bevo bevi - - - -")),
    "mettere": _paradigm((PAST, "misi - mise - - -")),
    "fare": _paradigm(
        (PRESENT, "faccio fai fa facciamo fate fanno"),
        (PAST, "fei - fé - - fecero"),
        (SUBJUNCTIVE, "faccia faccia faccia facciamo facciate facciano"),
        (IMPERATIVE, "- fa - facciamo fate -"),
        (IMPERATIVE, "- fai - - - -"),
    ),
    "dare": _paradigm(
        (PRESENT, "do dai dà diamo date danno"),
        (PAST, "diedi desti diede demmo deste diedero"),
        (SUBJUNCTIVE, "dia dia dia diamo diate diano"),
        (IMPERFECT_SUBJUNCTIVE, "dessi dessi desse dessimo deste dessero"),
        (IMPERATIVE, "- dai - - - -"),
    ),
    "stare": _paradigm(
        (PRESENT, "sto stai sta stiamo state stanno"),
        (PAST, "stetti stesti stette stemmo steste stettero"),
        (SUBJUNCTIVE, "stia stia stia stiamo stiate stiano"),
        (IMPERFECT_SUBJUNCTIVE, "stessi stessi stesse stessimo steste stessero"),
        (IMPERATIVE, "- stai - - - -"),
    ),
    "andare": _paradigm(
        (PRESENT, "vado vai va - - vanno"),
        (SUBJUNCTIVE, "vada vada vada - - vadano"),
        (IMPERATIVE, "- va - - - -"),
        (IMPERATIVE, "- vai - - - -"),
    ),
    "potere": _paradigm((PRESENT, "posso puoi può - - possono"), (PRESENT, "- - puote - - ponno")),
}
# These keep the endings of the Latin facere, dicere, ponere and ducere.
HIDDEN_SECOND_CONJUGATION = re.compile(r"(^|ri|dis|soddis)fare$|(^|ne|le|pre|ad)dire$|rre$")
# From an old form to today's. The list has many of these, whose endings would mislead.
OLD_FORMS = [
    # The imperfect with no v: avea, sentian.
    (r"(?<=\w\w[ei])a$", "va"),
    (r"(?<=\w\w[ei])ano?$", "vano"),
    # The conditional: saria.
    (r"(?<=\w\w)ria$", "rebbe"),
    # A diphthong that has gone: puose.
    (r"uo(?=s[ei]$)", "o"),
]
# From a short form to the whole one: andavan, vuol, diran, diss'io, cantaro.
SHORT_FORMS = [
    (r"(?<=[aeiou][lmnr])$", "o"),
    (r"(?<=[aeiou][lmnr])$", "e"),
    (r"(?<=an)$", "no"),
    (r"'$", "e"),
    (r"'$", "i"),
    (r"(?<=\w\w[ai]ro)$", "no"),
]
PRONOUNS = "(?:[mtcvs][ie]|gli|glie|l[oaie]|ne)"
# Pronouns may follow either: levarsi, dicendoglielo. An infinitive may be clipped: levar.
INFINITIVE = re.compile(rf"(?P<stem>\w+[aeiou]r)(?:r?e|{PRONOUNS}{{0,2}})")
GERUND = re.compile(rf"(?P<gerund>\w+[ae]ndo){PRONOUNS}{{0,2}}")
# A participle, a gerund or a verb with a pronoun, whose last vowel is no person's: detto, dammi.
NO_PERSONAL_ENDING = re.compile(
    r"(?:[^s]t[oai]|[aio]st[oa]|iest[oa]|[^es]te|[^s]s[oaie]|ndo|[mv]i|ll[oaie]|[eo]sso)$"
)
# These show a verb even where the list has never heard of it: assannò, dimandasti.
ONLY_A_VERBS_ENDING = re.compile(r"\w{3}(?:ò|asti|[ae]va|[aei]vano|[aei]rono)$")
# A shorter irregular stem is an accident: “devo” is not d-evo, an imperfect.
SHORTEST_IRREGULAR_STEM = 3
SHORTEST_REGULAR_STEM = 2


class Division(NamedTuple):
    """A form as a stem, and the tense and person of the ending that is left."""

    stem: str
    tense: str
    person: str


@dataclass(frozen=True)
class FiniteVerb:
    lemma: str
    tense: str
    person: str

    @property
    def features(self) -> set[str]:
        return {*self.tense.split("|"), *self.person.split("|"), "VerbForm=Fin"}

    @property
    def analysis(self) -> Analysis:
        return self.lemma, "VERB", "|".join(sorted(self.features))


@lru_cache(maxsize=10_000)
def finite_verbs(form: str) -> list[FiniteVerb]:
    """The readings of a form in lower case, the likeliest first."""
    return (
        _of_irregular_verb(form)
        or _restored(form, OLD_FORMS)
        or _modern(form)
        or _restored(form, SHORT_FORMS)
        or _of_unlisted_verb(form)
    )


def infinitive_of(form: str) -> str:
    """The infinitive that the form is, if it is one: “levare” for “levarsi”."""
    if not (match := INFINITIVE.fullmatch(form)):
        return ""
    stem = match["stem"]
    return next(filter(is_infinitive, (stem + "e", stem + "re")), "")


def verb_of_gerund(form: str) -> str:
    """“Dire” for “dicendogli”, and nothing for a form that is no gerund."""
    match = GERUND.fullmatch(form)
    # “Mando” and “prendo” are first persons.
    if not match or _of_regular_verb(match["gerund"]):
        return ""
    return listed_verb(match["gerund"])


def is_infinitive(word: str) -> bool:
    """A verb's other forms show it, where the list has the infinitive as a noun: piacere."""
    imperfect, future = word[:-2] + "vano", word[:-1] + "à"
    is_known = bool(word) and word in (listed_verb(imperfect), listed_verb(future))
    return is_known or word in IRREGULAR or word in word_lists.words("old_verbs")


def is_listed(form: str) -> bool:
    import simplemma

    return simplemma.is_known(form, ITALIAN)


def listed_verb(form: str) -> str:
    """The infinitive under which simplemma lists the form, if it does so."""
    lemma = lemmas.look_up(form, ITALIAN)
    return lemma if lemma != form and lemma.endswith(("are", "ere", "ire", "rre")) else ""


def _restored(form: str, rewritings: list[tuple[str, str]]) -> list[FiniteVerb]:
    others = (re.sub(pattern, replacement, form) for pattern, replacement in rewritings)
    return [verb for other in others if other != form for verb in _modern(other)]


def _modern(form: str) -> list[FiniteVerb]:
    others = [*_of_listed_verb(form), *_of_regular_verb(form), *_strong_pasts(form)]
    return _of_irregular_verb(form) or list(dict.fromkeys(others))


def _strong_pasts(form: str) -> list[FiniteVerb]:
    """The list has “prese” and “mosse” only as nouns, but “presero” and “mossero” as verbs."""
    return [
        FiniteVerb(lemma, tense, person)
        for stem, tense, person in _divisions(form, STRONG_PAST_ENDINGS)
        if (lemma := listed_verb(stem + "ero")).endswith(("ere", "rre")) and _is_strong(stem, lemma)
    ]


def _of_irregular_verb(form: str) -> list[FiniteVerb]:
    return [
        FiniteVerb(lemma, tense, person)
        for lemma, paradigm in IRREGULAR.items()
        for tense, person in paradigm.get(form, ())
    ]


def _of_listed_verb(form: str) -> list[FiniteVerb]:
    """Its stem may be irregular, since the list gives its lemma."""
    lemma = listed_verb(form)
    # Some nouns end as infinitives do: quartiere, cavaliere.
    if not is_infinitive(lemma):
        return []
    conjugation = "ere" if HIDDEN_SECOND_CONJUGATION.search(lemma) else lemma[-3:]
    possible = _divisions(form, ENDINGS[conjugation])
    # The first conjugation has no strong past: “spero” is not sp-ero.
    pasts = [] if conjugation == "are" else _divisions(form, STRONG_PAST_ENDINGS)
    divisions = (
        [each for each in pasts if _is_strong(each.stem, lemma)]
        or [each for each in possible if each.stem == lemma[:-3]]
        or _divisions(form, SHORTENED_STEM_ENDINGS)
        or _on_irregular_stem(form, possible)
    )
    return [FiniteVerb(lemma, tense, person) for _, tense, person in divisions]


def _is_strong(stem: str, lemma: str) -> bool:
    """“Tenne” is a strong past, because there is “tennero”. “Tiene” is not."""
    # Subjunctives and conditionals end in -ero too: tenessero, terrebbero.
    is_subjunctive = listed_verb(stem + "imo") == lemma
    is_conditional = listed_verb(stem.removesuffix("bb") + "mmo") == lemma
    return listed_verb(stem + "ero") == lemma and not (is_subjunctive or is_conditional)


def _on_irregular_stem(form: str, possible: list[Division]) -> list[Division]:
    """The longest ending is the true one: fac-eva, not facev-a."""
    if NO_PERSONAL_ENDING.search(form):
        return []
    likely = [each for each in possible if len(each.stem) >= SHORTEST_IRREGULAR_STEM]
    shortest = min((len(each.stem) for each in likely), default=0)
    return [each for each in likely if len(each.stem) == shortest]


def _of_regular_verb(form: str) -> list[FiniteVerb]:
    """The list lacks rare forms, and has “porta” only as a noun."""
    return [
        FiniteVerb(infinitive, tense, person)
        for conjugation, paradigm in ENDINGS.items()
        for stem, tense, person in _divisions(form, paradigm)
        for infinitive in _infinitives(stem, conjugation, ending=form.removeprefix(stem))
        if _is_regular(infinitive)
    ]


def _infinitives(stem: str, conjugation: str, ending: str) -> list[str]:
    """Before an i, a stem gains an h or loses its own i: caschi, sazi."""
    if len(stem) < SHORTEST_REGULAR_STEM:
        return []
    if conjugation == "are" and ending.startswith(("i", "e")) and stem.endswith(("ch", "gh")):
        return [stem[:-1] + "are", stem + "iare"]
    if conjugation == "are" and ending.startswith("i"):
        return [stem + "are", stem + "iare"]
    return [stem + conjugation]


def _is_regular(infinitive: str) -> bool:
    if listed := listed_verb(infinitive[:-2] + "vano"):
        return listed == infinitive
    return infinitive in word_lists.words("old_verbs")


def _of_unlisted_verb(form: str) -> list[FiniteVerb]:
    if is_listed(form) or not ONLY_A_VERBS_ENDING.search(form):
        return []
    return [
        FiniteVerb(stem + conjugation, tense, person)
        for conjugation, paradigm in ENDINGS.items()
        for stem, tense, person in _divisions(form, paradigm)
        if tense in (PAST, IMPERFECT, FUTURE)
    ]


def _divisions(form: str, paradigm: Paradigm) -> list[Division]:
    """One for each of the paradigm's endings that the form has."""
    return [
        Division(form[:cut], tense, person)
        for cut in range(len(form))
        for tense, person in paradigm.get(form[cut:], ())
    ]
