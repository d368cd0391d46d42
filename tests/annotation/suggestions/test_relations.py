import pytest

from annotation.suggestions.comparing import compare
from annotation.suggestions.relations import AnalysedWord, Relations
from semantics.science import relatedness, wordnet
from semantics.science.analysis import WordAnalysis
from semantics.science.wordnet_store import Store
from tests.semantics.factories import SYNSETS, lmf


def senses(english, italian, category, count):
    """Senses that only this word has."""
    return {
        f"{english}{n}-{category}": (f"{english} {english}{n}", italian, "") for n in range(count)
    }


MORE_SYNSETS = {
    # Words of one sense, and of ten, that share one.
    **senses("head", "capo", "n", 9),
    **senses("point", "punto", "n", 9),
    "tip-n": ("head point tip", "capo punto punta", ""),
    # A sense that English has only as the eleventh of “head”.
    "foam-n": ("head", "schiuma spuma", ""),
    **senses("froth", "spuma", "n", 1),
    # Words of many senses whose first is the same.
    "way-n": ("way mode", "", ""),
    **senses("way", "", "n", 9),
    **senses("mode", "", "n", 9),
    # A verb and a noun of equally many senses, each with a synonym of three.
    "cook-v": ("cook", "fare cucinare", ""),
    **senses("make", "fare", "v", 19),
    **senses("bake", "cucinare", "v", 2),
    "deal-n": ("deal", "cosa affare busillis", ""),
    **senses("thing", "cosa", "n", 19),
    **senses("matter", "affare busillis", "n", 2),
    "warm-a": ("warm", "tiepido", "similar:hot-a"),
    "torrid-a": ("torrid", "torrido", "similar:hot-a"),
    "icy-a": ("icy", "gelido", "similar:cold-a"),
    "kitten-n": ("kitten", "gattino", "hypernym:cat-n"),
    "execute-v": ("execute", "eseguire compiere", "attribute:execution-n"),
    "execution-n": ("execution", "esecuzione", ""),
    "colour-n": ("colour color", "colore", ""),
    "person-n": ("person", "persona", ""),
    "smith-n": ("smith", "fabbro", "hypernym:person-n"),
    "farrier-n": ("farrier", "ferracavalli", "hypernym:smith-n"),
    "shoer-n": ("shoer", "ferramuli", "hypernym:farrier-n"),
    "creed-n": ("creed", "credo fede", ""),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnets")
    made = Store(folder / "store")
    for language in ("en", "it"):
        (folder / "wordnet.xml").write_bytes(lmf(language, SYNSETS | MORE_SYNSETS))
        made.add(folder / "wordnet.xml")
    return made


def relations_in(language, store, *, with_thesaurus=True):
    english = "omw-en:1.4" if language == "it" else ""
    loaded = wordnet.load(store.database(), f"omw-{language}:1.4", english)
    return Relations(language, loaded, with_thesaurus=with_thesaurus)


def word(written):
    """“form CATEGORY”, or “form lemma CATEGORY morphology”."""
    form, *rest = written.split()
    return AnalysedWord(
        form, WordAnalysis(*rest) if len(rest) == 3 else WordAnalysis(form, *rest, "")
    )


def suggested(relations, target, candidate):
    return compare(word(target), word(candidate), relations, readings={}).step


@pytest.mark.parametrize(
    ("language", "target", "candidate", "expected"),
    [
        pytest.param("it", "capo NOUN", "punto NOUN", "", id="rare senses of both"),
        pytest.param("it", "capo NOUN", "punta NOUN", "synonym", id="one word's only sense"),
        pytest.param("it", "schiuma NOUN", "spuma NOUN", "", id="rare sense in English"),
        pytest.param("en", "head NOUN", "point NOUN", "", id="last senses of both"),
        pytest.param("en", "way NOUN", "mode NOUN", "synonym", id="first senses of both"),
        pytest.param("it", "cucinare VERB", "fare VERB", "", id="light verb"),
        pytest.param("it", "affare NOUN", "cosa NOUN", "synonym", id="noun of as many senses"),
        pytest.param("it", "tiepido ADJ", "torrido ADJ", "synonym", id="one cluster"),
        pytest.param("it", "torrido ADJ", "freddo ADJ", "antonym", id="antonym of its cluster"),
        pytest.param("it", "torrido ADJ", "gelido ADJ", "antonym", id="opposite clusters"),
        pytest.param("it", "gattino NOUN", "animale NOUN", "hypernym", id="two levels up"),
        pytest.param("it", "animale NOUN", "gattino NOUN", "hyponym", id="two levels down"),
        pytest.param("it", "gattino NOUN", "entità NOUN", "", id="three levels up"),
        pytest.param("it", "gatto NOUN", "cane NOUN", "", id="sisters"),
        pytest.param("it", "credo credere NOUN _", "fede NOUN", "synonym", id="wrong lemma"),
    ],
)
def test_words_are_related_by_their_likely_senses(store, language, target, candidate, expected):
    by_wordnet = relations_in(language, store, with_thesaurus=False)
    assert by_wordnet.between(word(target), word(candidate)) == expected


@pytest.mark.parametrize(
    ("language", "target", "candidate", "alone", "with_thesaurus"),
    [
        pytest.param("it", "darà dare VERB _", "presenta presentare VERB _", 3, 6, id="synonym"),
        pytest.param("it", "cagion NOUN", "motivo NOUN", 3, 6, id="clipped headword"),
        pytest.param("it", "loco NOUN", "posto NOUN", 3, 6, id="old headword"),
        pytest.param("en", "gray ADJ", "grey ADJ", 3, 9, id="listed spelling"),
        pytest.param("en", "e-mail NOUN", "email NOUN", 9, 9, id="hyphen"),
        pytest.param(
            "en", "dazzling dazzle VERB VerbForm=Part", "bright ADJ", 3, 6, id="participle"
        ),
        pytest.param("en", "choice NOUN", "choose VERB", 1, 7, id="family"),
        pytest.param("en", "choice NOUN", "select VERB", 1, 4, id="through a family"),
        pytest.param("en", "fly VERB", "insect NOUN", 1, 6, id="target of another category"),
        pytest.param("it", "tiepido ADJ", "torrido ADJ", 6, 6, id="strong link"),
        pytest.param("it", "busillis NOUN", "cosa NOUN", 6, 3, id="weak link"),
        pytest.param("it", "ferramuli NOUN", "persona NOUN", 3, 6, id="person"),
        pytest.param("it", "fabbro NOUN", "uomo NOUN", 3, 3, id="a person, but maybe no man"),
        pytest.param("it", "gattino NOUN", "persona NOUN", 3, 3, id="no person"),
        pytest.param("it", "opere opera NOUN _", "sono essere AUX _", 1, 1, id="light verb"),
    ],
)
def test_the_thesaurus_comes_first(
    store, monkeypatch, language, target, candidate, alone, with_thesaurus
):
    [person] = wordnet.load(store.database(), "omw-en:1.4", "").synsets("person")
    monkeypatch.setattr(relatedness, "PERSON", wordnet.concept(person))
    by_wordnet = relations_in(language, store, with_thesaurus=False)
    assert suggested(by_wordnet, target, candidate) == alone
    assert suggested(relations_in(language, store), target, candidate) == with_thesaurus


def test_a_long_list_of_adjectives_is_no_cluster_of_synonyms(store, monkeypatch):
    monkeypatch.setattr(relatedness, "MOST_SIMILAR", 1)
    fresh = relatedness.Relatedness(wordnet.load(store.database(), "omw-en:1.4", ""))
    assert fresh.relation("warm", "ADJ", "torrid", "ADJ") == ""


def test_a_derivation_is_the_same_word_and_a_synonym_of_it_is_related(store):
    italian = relations_in("it", store, with_thesaurus=False)
    assert suggested(italian, "eseguire VERB", "esecuzione NOUN") == 7
    assert suggested(italian, "compiere VERB", "esecuzione NOUN") == 4
    assert suggested(italian, "eseguire VERB", "esegesi NOUN") == 1


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("cuor cuore NOUN Number=Sing", "cuore cuore NOUN Number=Sing", 9),
        ("cor cor NOUN Gender=Fem", "cuore cuore NOUN Gender=Masc", 9),
        ("han avere VERB Person=2", "hanno avere VERB Person=3", 9),
        ("fuor fuori ADV _", "fuori ADV", 9),
        ("foco fuoco NOUN _", "fuoco NOUN", 9),
        ("sanza senza ADP _", "senza ADP", 9),
        ("cuor cuore NOUN Number=Sing", "cuori cuore NOUN Number=Plur", 8),
        ("buon buono ADJ Number=Sing", "buone buono ADJ Number=Plur", 8),
        ("parlo parlare VERB Person=1", "parla parlare VERB Person=3", 8),
        ("cuor cuore NOUN _", "coro NOUN", 3),
        ("voto NOUN", "vuoto NOUN", 3),
        ("sol solo ADV _", "sole NOUN", 1),
    ],
)
def test_a_clipped_or_poetic_form_is_identical_with_no_wordnet(one, other, expected):
    italian = Relations("it", None)
    assert suggested(italian, one, other) == suggested(italian, other, one) == expected


def test_british_and_american_spellings_are_identical(store):
    english = relations_in("en", store)
    assert suggested(english, "colour NOUN", "color NOUN") == 9
    assert suggested(english, "colour NOUN", "colors color NOUN Number=Plur") != 9
    assert suggested(english, "prise VERB", "prize VERB") == 3


def test_another_language_has_neither_italian_nor_english_spellings():
    assert suggested(Relations("es", None), "mujer mujer NOUN _", "mujere mujer NOUN _") == 8
