import shutil

import pytest

from annotation.suggestions import evidence, thesaurus

LANGUAGES = sorted(folder.name for folder in thesaurus.FOLDER.iterdir() if folder.is_dir())


@pytest.fixture
def with_nouns(tmp_path):
    def make(*lines):
        shutil.copytree(thesaurus.FOLDER / "en", tmp_path, dirs_exist_ok=True)
        (tmp_path / "nouns.txt").write_text("\n".join(lines), encoding="utf-8")
        return thesaurus.Thesaurus(tmp_path)

    return make


def test_each_sign_relates_what_the_format_says(with_nouns):
    made = with_nouns("# a z", "a b | c d", "e > f g", "h : i j", "k l ~ m n", "c a")
    assert made.related("a", "NOUN") == {"b": "synonym", "c": "antonym", "d": "antonym"}
    assert made.related("c", "NOUN")["d"] == "synonym"
    assert made.related("e", "NOUN") == {"f": "hyponym", "g": "hyponym"}
    assert made.related("f", "NOUN") == {"e": "hypernym"}
    assert made.related("i", "NOUN") == {"h": "holonym"}
    assert made.related("m", "NOUN") == {"k": "synonym", "l": "synonym"}
    assert made.related("e", "VERB") == {}


def test_its_version_changes_with_its_words_and_not_its_headings(with_nouns):
    assert with_nouns("a b").version == with_nouns("# Time", "a b").version
    assert with_nouns("a b").version != with_nouns("a c").version


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_is_well_formed(language):
    for file in (thesaurus.FOLDER / language).glob("*.txt"):
        for line in thesaurus._lines(file):
            words = [word for word in line if word not in thesaurus.SIGNS]
            assert len(line) - len(words) <= 1, line
            assert (line[0], line[-1]) == (words[0], words[-1]), line
            assert len(set(words)) == len(words), line
            assert all(word.islower() for word in words), line


def test_every_relation_has_words_for_the_grading_screen():
    assert {name for pair in thesaurus.SIGNS.values() for name in pair} <= evidence.RELATIONS.keys()


def test_other_languages_have_none():
    assert thesaurus.of("de") is None
