import csv
import random

import pytest
from django.conf import settings

from corpora.nlp import pipelines, splitting, tagging
from corpora.sentence_drafts import SentenceDraft
from predictions.engine.values import SentenceToScore
from predictions.sources.loading import load
from studies import languages
from studies.errors import Refusal
from tests.predictions.factories import tiny_model
from tests.predictions.left_to_right import tiny_decoder
from tests.workflows import commands
from workflows import file_scoring
from workflows.commands import surprisal

HEADER = ["id", "variant", "text", "word", "start", "end", "region", "surprisal"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {
        "left_to_right": tiny_decoder(tmp_path_factory.mktemp("decoder")),
        "masked": tiny_model(tmp_path_factory.mktemp("bert")),
    }


@pytest.fixture
def score(models, tmp_path):
    def rows_for(content, *options, kind="left_to_right"):
        file, out = tmp_path / "items.csv", tmp_path / "out.csv"
        file.write_text(content)
        arguments = [file, "--model", models[kind], "--out", out, *options]
        rows_for.progress = commands.run(surprisal, *arguments)
        return list(csv.DictReader(out.read_text().splitlines()))

    return rows_for


def imported_by(process):
    """For one that ran with PYTHONPROFILEIMPORTTIME."""
    return {line.split("|")[-1].strip() for line in process.stderr.splitlines()}


def bits(rows):
    return [float(row["surprisal"]) for row in rows]


@pytest.mark.parametrize("kind", ["left_to_right", "masked"])
def test_every_word_has_the_model_s_surprisal_and_the_file_s_columns(score, models, kind):
    content = 'id,text,rating\n007,"Il gatto, ieri, beve l\'acqua.",3.5\n'
    rows = score(content, kind=kind)
    assert list(rows[0]) == [*HEADER, "rating"]
    assert [row["word"] for row in rows] == ["Il", "gatto", "ieri", "beve", "l'", "acqua"]
    assert {(row["id"], row["variant"], row["rating"]) for row in rows} == {
        ("007", "sentence", "3.5")
    }
    spans = [(int(row["start"]), int(row["end"])) for row in rows]
    [direct] = load(str(models[kind])).score_sentences([SentenceToScore(rows[0]["text"], spans)])
    of_words = [unit.surprisal for unit in direct.units if unit.is_word]
    assert bits(rows) == pytest.approx(of_words, abs=1e-4)
    whole = score(content, "--by", "sentence", kind=kind)
    assert bits(whole) == pytest.approx([direct.surprisal], abs=1e-4)


def test_plain_surprisal_has_no_first_word_and_no_correction(score):
    content = "text\nIl gatto beve\n"
    corrected, plain = score(content), score(content, "--plain")
    assert plain[0]["surprisal"] == ""
    assert bits(plain[1:]) != pytest.approx(bits(corrected[1:]), abs=1e-3)
    first, _ = score("context,word\n,Il\nIl,gatto\n", "--plain")
    assert first["surprisal"] == ""
    assert score.progress.said == []


def test_a_word_that_the_model_cannot_spell_is_empty_and_counted(score):
    rows = score("text\nIl λόγος beve.\nIl gatto beve.\n", kind="masked")
    assert [row["word"] for row in rows if not row["surprisal"]] == ["λόγος"]
    assert score.progress.said[-1].endswith("left empty: 1.")


def test_a_region_is_the_sum_of_its_words(score):
    content = (
        "item,condition,region,text,rt\n"
        "1,long,subject,Il gatto nero,410\n1,long,verb,beve,300\n"
        "1,short,subject,Il gatto,350\n1,short,verb,beve,280\n"
    )
    words, regions = score(content), score(content, "--by", "region")
    assert [(row["variant"], row["content"], row["rt"]) for row in regions] == [
        ("long", "Il gatto nero", "410"),
        ("long", "beve", "300"),
        ("short", "Il gatto", "350"),
        ("short", "beve", "280"),
    ]
    for region in regions:
        key = region["variant"], region["region"]
        inside = [row for row in words if (row["variant"], row["region"]) == key]
        assert float(region["surprisal"]) == pytest.approx(sum(bits(inside)), abs=1e-4)


@pytest.mark.parametrize("kind", ["left_to_right", "masked"])
def test_supplied_words_score_as_in_their_sentences_and_keep_the_file_s_order(
    score, kind, monkeypatch
):
    monkeypatch.setitem(file_scoring.SUPPLIED_WORDS_A_BATCH, kind, 3)
    contexts, words = ["Il gatto beve", "Ieri Maria vede"], ["acqua", "latte", "poco", "casa."]
    pairs = [(context, word) for context in contexts for word in words]
    random.Random(0).shuffle(pairs)
    lines = [f"{context},{word},0.{n}" for n, (context, word) in enumerate(pairs)]
    content = "\n".join(["context,word,cloze", *lines])
    rows = score(content, kind=kind)
    assert list(rows[0]) == [*HEADER, "cloze"]
    assert [(row["text"], row["cloze"]) for row in rows] == [
        (" ".join(pair), f"0.{n}") for n, pair in enumerate(pairs)
    ]
    assert [shown[1:] for shown in score.progress.shown[-3:]] == [(0, 8), (3, 8), (6, 8)]
    sentences = score("\n".join(["text", *map(" ".join, pairs)]), kind=kind)
    last_words = {row["id"]: row for row in sentences}.values()
    assert bits(rows) == pytest.approx(bits(last_words), abs=1e-3)
    assert len(score(content, "--mask", "every_word", kind=kind)) == len(sentences)

    ranked = score(content, "--by", "supplied", kind=kind)
    of_one_gap = [r for r in ranked if r["text"].startswith("Il") and r["word"] != "casa"]
    of_one_gap.sort(key=lambda row: float(row["surprisal"]))
    assert [row["rank_in_list"] for row in of_one_gap] == ["1", "2", "3"]


def test_a_table_of_words_keeps_each_measure_beside_its_word(score):
    rows = score("sentence,word,rt\nIl gatto beve.,beve.,280\nIl gatto beve.,gatto,310\n")
    assert [(row["word"], row["rt"]) for row in rows] == [
        ("Il", ""),
        ("gatto", "310"),
        ("beve", "280"),
    ]


def test_batches_change_no_number(score, monkeypatch):
    content = "text\nIl gatto beve.\nIl gatto dorme.\nMaria legge un libro.\n"
    at_once = score(content)
    monkeypatch.setitem(file_scoring.CHARACTERS_A_BATCH, "left_to_right", 1)
    assert bits(score(content)) == pytest.approx(bits(at_once), abs=1e-4)
    assert score.progress.shown[-1] == ("Scoring sentences", 2, 3)


@pytest.mark.parametrize("kind", ["left_to_right", "masked"])
def test_running_text_scores_as_one_long_sentence_does(score, kind):
    running = score("text\nIl gatto beve.\nMaria legge.\n", "--context", "set", kind=kind)
    joined = score("text\nIl gatto beve. Maria legge.\n", kind=kind)
    assert bits(running) == pytest.approx(bits(joined), abs=1e-3)
    assert [row["start"] for row in running[-2:]] == ["0", "6"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "She didn't like John's well-known e-mail, e.g. the U.S. one of 3.5 MB."),
        ("it", "Dell'“amore” un po' di piu' l'ha detto all'ex-moglie, ecc."),
    ],
)
def test_words_are_those_of_the_language_s_tagger(language, text):
    ours = SentenceDraft(text)
    splitting.split([ours], language, splitting.tokenizer(language))
    tagger = pipelines.load(languages.profile(language).pipeline.name, settings.DOWNLOADS)
    [tagged] = tagging.analyse(tagger, [text])
    assert [(w.start, w.end) for w in ours.words] == [(w.start, w.end) for w in tagged]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("Latin", "Gallia est divisa.", ["Gallia", "est", "divisa"]),
        ("ko", "나는 책을 읽는다.", ["나는", "책을", "읽는다"]),
        ("ja", "学生が本を読む。", ["学生", "が", "本", "を", "読む"]),
    ],
)
def test_other_languages_need_no_download(score, monkeypatch, language, text, words):
    monkeypatch.delattr(pipelines, "load")
    rows = score(f"text\n{text}\n", "--language", language)
    assert [row["word"] for row in rows] == words
    assert min(bits(rows)) > 0


def test_what_cannot_work_is_named_and_an_earlier_table_stays(score, tmp_path, monkeypatch):
    content = "text\nIl gatto beve.\n"
    score(content)
    earlier = (tmp_path / "out.csv").read_bytes()
    for options, cause in [
        (["--by", "region"], "no regions"),
        (["--by", "supplied"], "supplies no words"),
        (["--context", "first"], "--context-sentences"),
        (["--out", tmp_path / "items.csv"], "Cannot write"),
    ]:
        with pytest.raises(Refusal, match=cause):
            score(content, *options)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(file_scoring.scoring, "score", interrupt)
    with pytest.raises(KeyboardInterrupt):
        score(content)
    assert (tmp_path / "out.csv").read_bytes() == earlier


def test_its_help_starts_no_site_and_has_only_its_own_options(installation):
    installation.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    shown = installation.command("surprisal", "--help")
    assert "--plain" in shown.stdout
    assert "--settings" not in shown.stdout
    imported = imported_by(shown)
    assert "corpora.files.sentences" in imported
    assert not imported & {"django", "torch", "spacy", "pandas"}
    assert list(installation.home.iterdir()) == []


def test_a_fresh_process_gives_the_same_table_and_imports_nothing_for_training(
    score, models, installation, tmp_path
):
    """Only there are words found by a second process."""
    content = "text\nIl gatto [beve l'acqua] qui.\nMaria non legge un po' di libri.\n"
    options = ["--brackets", "also", "--context", "set"]
    expected = score(content, *options)
    installation.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    out = tmp_path / "fresh.csv"
    files = [tmp_path / "items.csv", "--model", models["left_to_right"], "--out", out]
    finished = installation.command("surprisal", *files, *options)
    assert finished.returncode == 0, finished.stderr[-2000:]
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [(row["word"], row["region"]) for row in rows] == [
        (row["word"], row["region"]) for row in expected
    ]
    assert bits(rows) == pytest.approx(bits(expected), abs=1e-4)
    imported = imported_by(finished)
    assert "transformers.modeling_layers" in imported
    assert not imported & {"torch._dynamo", "torch.distributed.tensor", "scipy.optimize", "sympy"}
