import gzip
import lzma
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import wn
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from semantics import wordnets
from semantics.science.relatedness import Relatedness
from studies import jobs
from studies.errors import Refusal
from tests import factories
from tests.semantics.factories import add_wordnets, lmf


@pytest.fixture
def host(settings, monkeypatch):
    """A loopback server in place of the real one. It serves what is in `files`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200 if self.path in server.files else 404)
            self.end_headers()
            self.wfile.write(server.files.get(self.path, b""))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.files = [], {}
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for language in ("en", "it"):
        release = wn.config.index[f"omw-{language}"]["versions"]["1.4"]
        url = f"http://127.0.0.1:{server.server_port}/{language}"
        monkeypatch.setitem(release, "resource_urls", [url])
    settings.DOWNLOAD_WORDNETS = True
    yield server
    server.shutdown()
    server.server_close()


def test_italian_reaches_relations_through_english(study, settings, tmp_path):
    add_wordnets(settings, tmp_path)
    wordnet = Relatedness(wordnets.of_study(study).load())
    expected = {
        "gatto NOUN micio NOUN": "synonym",
        "gatto NOUN animale NOUN": "hypernym",
        "animale NOUN gatto NOUN": "hyponym",
        "gatto NOUN coda NOUN": "meronym",
        "coda NOUN gatto NOUN": "holonym",
        "caldo ADJ freddo ADJ": "antonym",
        "impiego NOUN faticare VERB": "synonym",
        "faticare VERB impiego NOUN": "synonym",
        "gatto NOUN cane NOUN": "",
        "gatto NOUN micio VERB": "",
        "gatto NOUN il DET": "",
        "papa NOUN entità NOUN": "hypernym",
        "papà NOUN entità NOUN": "",
    }
    assert {pair: wordnet.relation(*pair.split()) for pair in expected} == expected


def test_a_word_is_not_taken_for_an_acronym(db, settings, tmp_path):
    add_wordnets(settings, tmp_path, ["en"])
    wordnet = Relatedness(wordnets.of_language("en").load())
    assert wordnet.relation("cat", "NOUN", "feline", "NOUN") == "synonym"
    assert wordnet.relation("cat", "NOUN", "scan", "NOUN") == ""


def test_a_study_is_told_what_it_lacks(study, settings, tmp_path):
    assert "no wordnet" in wordnets.of_study(study).problem
    add_wordnets(settings, tmp_path, ["it"])
    assert "only synonyms" in wordnets.of_study(study).problem
    add_wordnets(settings, tmp_path, ["en"])
    wordnet = wordnets.of_study(study)
    assert (wordnet.source, wordnet.problem) == ("omw-it:1.4 through omw-en:1.4", "")


def test_first_use_downloads_italian_and_then_english(study, host):
    host.files = {f"/{language}": lzma.compress(lmf(language)) for language in ("en", "it")}
    wordnets.request(study)
    wordnets.request(study)
    assert "being downloaded" in wordnets.of_study(study).problem
    jobs.drain()
    assert host.asked == ["/it", "/en"]
    assert wordnets.of_study(study).problem == ""


def test_a_failed_download_is_tried_once_until_the_owner_retries(study, host):
    for _ in range(2):
        wordnets.request(study)
        jobs.drain()
    assert host.asked == ["/it"]
    assert "404" in wordnets.of_study(study).problem
    host.files = {"/it": lmf("it"), "/en": lmf("en")}
    jobs.retry(wordnets.download_group("omw-it:1.4"))
    jobs.drain()
    assert wordnets.of_study(study).problem == ""


def test_a_host_that_is_down_fails_with_the_cause(study, host):
    host.shutdown()
    host.server_close()
    wordnets.request(study)
    jobs.drain()
    assert "refused" in wordnets.of_study(study).problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id,text\n1,ciao", "not a WN-LMF"),
        (lmf("it")[:900], "not a WN-LMF"),
        (gzip.compress(lmf("it"))[:200], "not a WN-LMF"),
        (lmf("it").replace(b'synset="omw-it-dog-n"', b'synset="none"'), "not a WN-LMF"),
        (lmf("zz"), "“zz” is not a language"),
    ],
    ids=["table", "cut short", "broken gzip", "dangling sense", "no language"],
)
def test_a_bad_file_is_refused_and_harms_nothing(db, settings, tmp_path, content, cause):
    add_wordnets(settings, tmp_path, ["en"])
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        call_command("addwordnet", tmp_path / "bad")
    assert [lexicon.name for lexicon in wordnets.store().lexicons()] == ["omw-en:1.4"]
    english = Relatedness(wordnets.of_language("en").load())
    assert english.relation("hot", "ADJ", "cold", "ADJ") == "antonym"
    assert len(list(settings.WORDNETS.glob("database-*"))) == 1


def test_the_owner_adds_files_by_page_and_api(db, client_of, settings):
    client = client_of(factories.user(is_owner=True))
    page, api = reverse("semantics:wordnets"), reverse("semantics:api_wordnets")

    def send(url, content):
        data = {"file": SimpleUploadedFile("wordnet.xml.gz", content), "action": "add"}
        status = client.post(url, data, format="multipart").status_code
        jobs.drain()
        return status

    assert send(page, b"no wordnet") == 302
    assert "not a WN-LMF" in client.get(page).text
    assert send(page, gzip.compress(lmf("en"))) == 302
    assert "not a WN-LMF" not in client.get(page).text
    assert send(api, lmf("it")) == 202
    assert [each["name"] for each in client.get(api).json()["results"]] == [
        "omw-en:1.4",
        "omw-it:1.4",
    ]
    assert not list((settings.MEDIA_ROOT / "wordnets").iterdir())


def test_an_admin_chooses_among_the_sites_wordnets(admin, client_of, settings, tmp_path):
    add_wordnets(settings, tmp_path, ["it"], name="other")
    client, url = client_of(admin), reverse("semantics:api_wordnet", args=[admin.study_id])
    assert client.get(url).json()["name"] == "other:1.4"
    add_wordnets(settings, tmp_path)
    assert client.get(url).json()["name"] == "omw-it:1.4"
    assert client.put(url, {"name": "other:1.4"}).json()["name"] == "other:1.4"
    assert client.put(url, {"name": "omw-en:1.4"}).status_code == 400
