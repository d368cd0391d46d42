import re
from pathlib import Path

import pytest
import wordfreq
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from semantics import wordnets
from studies import languages, members, resources
from studies.errors import Refusal
from studies.languages import profiles
from studies.models import Study
from tests import factories


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("de", ["de", "German", " german ", "deu", "ger", "de-AT", "DE"]),
        ("la", ["Latin", "lat"]),
        ("grc", ["Ancient Greek"]),
        ("zh", ["Chinese", "cmn-Hans"]),
        ("nb", ["no", "Norwegian", "Norwegian Bokmål"]),
        ("ga", ["ga", "Irish"]),
        ("gaa", ["Ga"]),
        ("wbp", ["wbp"]),
    ],
)
def test_a_language_is_found_by_name_or_code(code, spellings):
    assert {languages.find(spelling) for spelling in spellings} == {code}


@pytest.mark.parametrize("given", ["", "Germn", "zz", "x-private", "<b>", "de de", "a" * 500])
def test_what_is_no_language_is_refused(given):
    with pytest.raises(Refusal, match="ISO 639 code"):
        languages.find(given)


def test_profiles_say_what_the_packages_have():
    assert set(SUPPORTED_LANGUAGES) == profiles.SIMPLEMMA
    assert set(wordfreq.available_languages("large")) == profiles.WORDFREQ_LARGE
    all_lists = profiles.WORDFREQ_LARGE | profiles.WORDFREQ_SMALL | {"ko"}
    assert all_lists == set(wordfreq.available_languages("small"))
    for code in ("it", "en", "da", "hr"):
        source = languages.profile(code).wordfreq
        least = min(wordfreq.get_frequency_dict(source.code, "best").values())
        assert source.floor == pytest.approx(least, rel=0.01)


def test_every_tagged_language_has_a_model_and_its_licences_in_the_docs(db):
    rows = (Path(__file__).parents[2] / "docs/licences.md").read_text().splitlines()
    assert len(languages.PROFILES) == 23
    for code, profile in languages.PROFILES.items():
        assert resources.choose(resources.MODEL, code)
        assert set(profile.encodings) <= languages.ENCODINGS.keys()
        [row] = [row for row in rows if row.startswith(f"| {profile.name} |")]
        for download in filter(None, [profile.pipeline, profile.wordnet]):
            assert f"`{download.name}` | {download.licence}" in row.replace("**", "")


def test_a_script_sets_direction_and_spacing():
    def writing(code):
        profile = languages.profile(code)
        return profile.is_right_to_left, profile.word_gap, profile.sentence_gap

    assert writing("la") == writing("ko") == (False, " ", " ")
    assert writing("he") == writing("fa") == (True, " ", " ")
    assert writing("ja") == writing("yue") == (False, "", "")
    assert writing("th") == (False, "", " ")


def test_the_api_takes_any_language_and_only_its_own_pipeline(db, client_of):
    resources.add(resources.PIPELINE, "it_core_news_lg")
    client = client_of(factories.user(is_owner=True))

    def create(language):
        return client.post("/api/studies/", {"name": "A study", "language": language})

    assert create("German").json()["pipeline"] == "de_core_news_md"
    latin = create("Latin").json()
    assert (latin["language"], latin["pipeline"]) == ("la", "")
    assert create("Latinn").status_code == 400
    resources.add(resources.PIPELINE, "la_core_web_sm", language="Latin")
    assert create("la").json()["pipeline"] == "la_core_web_sm"


def test_the_page_shows_licences_and_keeps_a_refused_name(db, client_of):
    client = client_of(factories.user(is_owner=True))
    assert "Greek (CC BY-NC-SA 3.0, not for commercial use)" in client.get("/").text
    new = {"action": "create", "name": "Caesar", "language": "other", "other_language": "Latn"}
    refused = client.post("/", new, format="multipart").text
    assert "is not a language" in refused and 'value="Caesar"' in refused
    # The hidden field counts only when it is shown.
    client.post("/", new | {"language": "fr"}, format="multipart")
    assert Study.objects.get().language == "fr"


def test_a_study_with_no_tagger_says_what_it_lacks_and_saves_its_settings(db, client_of):
    study = members.create_study(None, "Warlpiri", "wbp")
    client, settings = client_of(factories.member(study, "admin")), f"/studies/{study.pk}/settings/"
    lacking = re.findall(r"There is no ([a-z -]+) for Warlpiri", client.get(settings).text)
    assert lacking == ["tagger", "lemmatiser", "built-in frequency list", "wordnet"]
    wordnets.request(study)
    change = {"action": "save", "name": "New", "seen_name": "Warlpiri", "seen_pipeline": ""}
    client.post(settings, change | {"pipeline": ""}, format="multipart")
    assert Study.objects.values_list("name", "pipeline").get() == ("New", "")
