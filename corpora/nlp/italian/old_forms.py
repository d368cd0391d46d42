"""Today's spellings of old, clipped and elided Italian words: foco, amor, diss', 'nferno."""

import re
from functools import lru_cache

from corpora.nlp import lemmas
from corpora.nlp.italian import conjugation, word_lists
from corpora.nlp.italian.word_lists import frequency
from studies.languages import ITALIAN

# A pattern, and what replaces it.
Rule = tuple[str, str]


def table(pairs: str) -> dict[str, str]:
    """From pairs such as `foco=fuoco`, with spaces between them."""
    return dict(pair.split("=") for pair in pairs.split())


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The commonest of those that no rule explains.
SPELLINGS = table("""
    aer=aere alma=anima anco=anche avante=avanti contra=contro cor=cuore davante=davanti
    desio=desiderio diece=dieci diè=diede dieno=diano dier=diedero diero=diedero disio=desiderio
    ei=egli el=egli elli=egli ello=egli esta=questa esti=questi esto=questo face=fa fé=fece
    fenno=fecero fer=fecero fia=sarà foco=fuoco fore=fuori fue=fu fuor=fuori fuoro=furono fur=furono
    furo=furono giuso=giù intra=tra loco=luogo matre=madre ogne=ogni om=uomo omai=ormai omo=uomo
    opra=opera ovra=opera patre=padre picciol=piccolo picciola=piccola picciole=piccole
    piccioli=piccoli picciolo=piccolo piè=piede ponno=possono pria=prima puote=può quai=quali
    sanza=senza semo=siamo sien=siano sieno=siano sovra=sopra spirti=spiriti spirto=spirito
    suso=sù tai=tali tòrre=togliere veggendo=vedendo veggia=veda veggio=vedo veggo=vedo
    vertù=virtù vuoli=vuoi
    'l=il 'n=in 've=dove a'=ai ch'=che co'=coi com'=come cu'=cui da'=dai de'=dei fe'=fece i'=io
    m'=mi n'=ne ne'=nei ond'=onde s'=si sanz'=senza se'=sei t'=ti v'=vi ver'=verso
    vo'=voglio vuo'=vuoi
""")
# With a capital, one of these may be a name. A language model listed them.
RARER_SPELLINGS = word_lists.pairs("rarer_spellings")
# These look old or clipped, but are in every newspaper.
STILL_USED = word_set("""
    al alcun bel ben buon ciascun col con dal dèi del fin gran il in maggior miglior minor nel
    nessun non per quel san star sul un all' c' coll' d' dall' dell' l' nell' po' quell' quest'
    sant' sull' un' seco
""")
# What a word can have lost: amor, son, ancor, han, caval, diss', parla'.
LOST_ENDINGS: list[Rule] = [
    *((r"(?<=[aeiou][lmnr])$", vowel) for vowel in "eo"),
    (r"(?<=or)$", "a"),
    (r"(?<=an)$", "no"),
    (r"(?<=[aeo]l)$", "lo"),
    *((r"(?<=[^aeiou])'$", vowel) for vowel in "eoaié"),
    (r"(?<=[aeiou])'$", "i"),
]
OLD_ENDINGS: list[Rule] = [
    # The imperfect with no v: avea, sentian, venieno.
    (r"(?<=\w\w[ei])a$", "va"),
    (r"(?<=\w\w[ei])ano?$", "vano"),
    (r"(?<=\w\w)ieno?$", "ivano"),
    (r"(?<=\w\w)ieno?$", "evano"),
    # The conditional: saria, avrieno.
    (r"(?<=\w\w)ria$", "rebbe"),
    (r"(?<=\w\w)ri[ae]no?$", "rebbero"),
    # The past: cantaro, uscio.
    (r"(?<=\w\w[ai]ro)$", "no"),
    (r"(?<=\w\w)io$", "ì"),
    # Nouns: pietade, virtute.
    (r"(?<=\wt)a[dt]e$", "à"),
    (r"(?<=\wt)u[dt]e$", "ù"),
]
SOUND_CHANGES: list[Rule] = [
    # Diphthongs: rispuose, novo, priego.
    ("uo", "o"),
    ("(?<![uq])o(?=[cdlmnrtv][aeio])", "uo"),
    ("ie", "e"),
    # Consonants: piagne, ovrare, lagrima.
    ("gn", "ng"),
    ("vr", "pr"),
    ("gr", "cr"),
    # Vowels with no stress: resplende, disio, dimanda, maraviglia, sustanza.
    ("^re", "ri"),
    ("^di", "de"),
    ("^di(?=m)", "do"),
    ("^mar", "mer"),
    ("(?<=[^aeu])u(?=[lmns])", "o"),
    # A first vowel gained or lost: isplendor, 'nferno.
    ("^i(?=s[cpt])", ""),
    ("^(?=[mn][^aeiou])", "i"),
]
# Etterno, imagine. Today's words differ in this way too: faremo and faremmo.
DOUBLINGS: list[Rule] = [(r"([cdfmpst])\1", r"\1"), ("(?<=[aeiou])([bcglmtv])(?=[aeiou])", r"\1\1")]
NO_ACCENTS = str.maketrans("àèéìòùïëü", "aeeiouieu")
CLIPPED = re.compile(r".*([aeiou][lmnr]|')")
# As shares of all running words. A commoner word is not an old form, whatever it looks like.
COMMON = 3e-6
# A rarer word is no likely meaning of an old form.
FAMILIAR = 1e-7
# A capital may be a name's, so it is taken for the clipped form of no rarer word.
VERY_COMMON = 7e-5
# How many times commoner a word must be than its old form, or than the name that it may be.
FAR_COMMONER = 10


@lru_cache(maxsize=100_000)
def modern_spelling(word: str) -> str:
    if listed := SPELLINGS.get(word) or RARER_SPELLINGS.get(word):
        return listed
    if not word.strip("'").isalpha() or _is_modern(word):
        return word
    # An accent inside a word only shows its stress: sùbito.
    plain = word[:-1].translate(NO_ACCENTS).lstrip("'") + word[-1]
    whole = {plain, *_rewritten({plain}, LOST_ENDINGS)}
    with_new_ending = _rewritten({plain}, OLD_ENDINGS)
    changed_once = _rewritten(whole | with_new_ending, SOUND_CHANGES)
    if conjugation.is_listed(word):
        # A real word may differ from another by just such a change: tuoni and toni.
        with_new_ending = _of_same_lemma(word, with_new_ending)
        changed_once = _of_same_lemma(word, changed_once)
    else:
        changed_once |= _rewritten(whole, DOUBLINGS)
    # The fewer the changes, the likelier the word.
    return (
        _commonest(whole - {word}, least=0)
        or _commonest(with_new_ending, least=frequency(word))
        or _commonest(changed_once, least=max(FAMILIAR, FAR_COMMONER * frequency(word)))
        or word
    )


def _of_same_lemma(word: str, others: set[str]) -> set[str]:
    lemma = lemmas.look_up(word, ITALIAN)
    return {other for other in others if lemmas.look_up(other, ITALIAN) == lemma}


def is_shortened(word: str) -> bool:
    """Of a word with an apostrophe. If it is not, the apostrophe opens or closes a quotation."""
    if word in SPELLINGS or word in STILL_USED:
        return True
    bare = word.strip("'")
    return not (_is_modern(bare) and conjugation.is_listed(bare)) and modern_spelling(word) != word


def is_sure(word: str) -> bool:
    """Whether its modern spelling holds even with a capital: “Amor” is “Amore”, “Mobil” a name."""
    spelling = modern_spelling(word)
    is_only_clipped = spelling.startswith(word.rstrip("'"))
    is_far_commoner = frequency(spelling) > max(FAR_COMMONER * frequency(word), VERY_COMMON)
    return spelling == word or word in SPELLINGS or (is_only_clipped and is_far_commoner)


def _is_modern(word: str) -> bool:
    if word in STILL_USED:
        return True
    if "'" in word:
        return False
    if CLIPPED.fullmatch(word):
        # A loanword, such as “film” or “social”, is nearly as common as any longer word.
        return 3 * frequency(word) > max(frequency(word + vowel) for vowel in "eoi")
    return frequency(word) > COMMON


def _commonest(spellings: set[str], least: float) -> str:
    words = [
        word
        for word in sorted(spellings)
        if not CLIPPED.fullmatch(word) and frequency(word) >= least and conjugation.is_listed(word)
    ]
    return max(words, key=frequency, default="")


def _rewritten(words: set[str], rules: list[Rule]) -> set[str]:
    """By one rule, in one place."""
    return {
        word[: match.start()] + match.expand(replacement) + word[match.end() :]
        for word in words
        for pattern, replacement in rules
        for match in re.finditer(pattern, word)
    }
