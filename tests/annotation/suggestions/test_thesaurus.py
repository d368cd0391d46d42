import pytest

from annotation.suggestions import evidence, thesaurus
from studies.languages import tagged

LANGUAGES = sorted(folder.name for folder in thesaurus.FOLDER.iterdir() if folder.is_dir())


@pytest.fixture
def made_of(tmp_path):
    def make(**files):
        for file in (thesaurus.FOLDER / "en").iterdir():
            lines = files.get(file.stem, [])
            (tmp_path / file.name).write_text("\n".join(lines), encoding="utf-8")
        return thesaurus.Thesaurus(tmp_path)

    return make


@pytest.mark.parametrize(
    ("other", "to_the_headword", "converse"),
    [
        ("b", "synonym", "synonym"),
        ("c", "synonym", "synonym"),
        ("d", "antonym", "antonym"),
        ("e", "hypernym", "hyponym"),
        ("f", "hyponym", "hypernym"),
        ("g", "meronym", "holonym"),
        ("h", "holonym", "meronym"),
        ("z", "", ""),
    ],
)
def test_each_sign_is_read_from_both_ends(made_of, other, to_the_headword, converse):
    made = made_of(nouns=["a ~ b c | d < e > f : g @ h"])
    assert made.relation("a", "NOUN", other, "NOUN") == to_the_headword
    assert made.relation(other, "NOUN", "a", "NOUN") == converse


def test_a_line_relates_only_its_headword_and_only_in_its_category(made_of):
    made = made_of(nouns=["a ~ b c"])
    assert made.relation("b", "NOUN", "c", "NOUN") == ""
    assert made.relation("a", "VERB", "b", "VERB") == ""
    assert [made.has(word, "NOUN") for word in "abz~"] == [True, True, False, False]


def test_a_family_leads_to_another_category(made_of):
    made = made_of(verbs=["choose ~ select"], families=["choice choose"])
    assert made.relation("choice", "NOUN", "select", "VERB") == "synonym"
    assert made.relation("select", "VERB", "choice", "NOUN") == "synonym"
    assert made.relation("choice", "VERB", "select", "VERB") == ""


def test_its_version_changes_with_its_words(made_of):
    version = made_of(nouns=["a ~ b"]).version
    assert version == made_of(nouns=["a ~ b"]).version
    assert version != made_of(nouns=["a ~ c"]).version
    assert version != made_of(verbs=["a ~ b"]).version


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("category", ["nouns", "verbs", "adjectives", "adverbs"])
def test_a_headword_has_one_line_and_a_pair_stands_once(language, category):
    file = thesaurus.FOLDER / language / f"{category}.txt"
    lines = [line.split() for line in thesaurus._lines(file)]
    assert len({line[0] for line in lines}) == len(lines)
    pairs = []
    for headword, *rest in lines:
        assert rest[0] in thesaurus.SIGNS, headword
        assert rest[-1] not in thesaurus.SIGNS, headword
        pairs += [frozenset([headword, word]) for word in rest if word not in thesaurus.SIGNS]
    assert len(set(pairs)) == len(pairs)
    assert all(len(pair) == 2 and all(map(str.islower, pair)) for pair in pairs)


def test_every_relation_has_words_for_the_grading_screen():
    assert set(thesaurus.SIGNS.values()) <= evidence.RELATIONS.keys()


def test_other_languages_have_none():
    assert thesaurus.of("de") is None
    assert sorted(code for code, each in tagged.PROFILES.items() if each.has_thesaurus) == LANGUAGES
