"""Published models, against their own plain forward pass."""

import unicodedata

import pytest
from minicons.scorer import MaskedLMScorer
from pytest import approx

from corpora.text import tidy
from predictions.engine.values import Gap, SentenceToScore, WordsForGap
from predictions.sources.loading import load
from studies.errors import Refusal
from tests.predictions.stock import Stock, gap

pytestmark = pytest.mark.slow

XLM_R, MBERT = "FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"
OTHERS = ["FacebookAI/roberta-base", "distilbert/distilbert-base-uncased"]
OTHERS += ["answerdotai/ModernBERT-base"]
GAPS = [
    gap("{Oggi} ringrazio della cortesia."),
    gap("Oggi {ringrazio} della cortesia."),
    gap("Lei sola forse il sognatore {educherebbe}."),
    gap("Bevo l'{acqua}."),
    gap("The cat sat on the {floor}."),
]


@pytest.fixture(scope="module")
def models(request):
    return load(request.param), Stock(request.param)


def on(*names):
    return pytest.mark.parametrize("models", names, indirect=True)


# pytest groups tests by a parameter's place, so these two come first in every list.
on_both_vocabularies = on(XLM_R, MBERT)


def around(model, marked):
    return model.frame(gap(marked))


@on(XLM_R, MBERT, *OTHERS)
def test_results_equal_the_stock_models(models):
    model, stock = models
    for word, outcome in zip(GAPS, model.predict(GAPS), strict=True):
        before, own, after = stock.cut(word)
        expected = stock.probabilities(before, 1, after)
        top = expected.topk(5)
        pieces = [[piece] for piece in top.indices.tolist()]
        assert [guess.text for guess in outcome.guesses] == list(map(stock.spell, pieces))
        assert [g.probability for g in outcome.guesses] == approx(top.values.tolist(), abs=1e-4)
        cosines = [stock.cosine(own, piece) for piece in pieces]
        assert [guess.cosine for guess in outcome.guesses] == approx(cosines, abs=1e-5)
        assert outcome.entropy == approx(-(expected * expected.log2()).sum().item(), abs=1e-3)
        assert outcome.pieces == len(own)
        rank = 1 + (expected > expected[own[0]]).sum().item()
        assert outcome.target_rank == (approx(rank, rel=1e-3) if len(own) == 1 else None)
        assert outcome.surprisal is None


@on(XLM_R, MBERT, *OTHERS)
def test_cosine_in_context_equals_the_stock_models(models):
    model, stock = models
    marked, words = "Il {sognatore} dorme.", ["gatto", "pescatore"]
    [cosines] = model.context_cosines([WordsForGap(gap(marked), words)])
    expected = [stock.context_cosine(marked, marked.replace("sognatore", w)) for w in words]
    assert cosines == approx(expected, abs=1e-4)


@on_both_vocabularies
def test_surprisal_equals_minicons_within_word_l2r(models):
    model, stock = models
    words = [gap("Il {sognatore} dorme"), gap("Lei {educherebbe} lui"), gap("Vedo {il} mare")]
    scorer = MaskedLMScorer(stock.model, tokenizer=stock.tokenizer)
    outcomes = model.predict(words, surprisal=True)
    assert outcomes[1].pieces > 1 == outcomes[2].pieces
    for word, outcome in zip(words, outcomes, strict=True):
        [scores] = scorer.token_score(
            stock.tokenizer([word.text], return_tensors="pt"),
            surprisal=True,
            base_two=True,
            PLL_metric="within_word_l2r",
        )
        before, own, _ = stock.cut(word)
        expected = sum(bits for _, bits in scores[len(before) - 1 :][: len(own)])
        assert outcome.surprisal == approx(expected, abs=1e-3)


@on_both_vocabularies
@pytest.mark.parametrize(
    "marked",
    [
        "Scese {precipitevolissimevolmente}.",
        "{Pasta} e ancora pasta.",
        "Pasta e ancora {pasta}.",
        "Vedo il {gatto}.",
        "Bevo l'{acqua}.",
        "🙂 Il {gatto} dorme.",
        "Dice «ecco», poi {ùnico} tace.",
    ],
)
def test_one_mask_hides_the_whole_word_and_no_other_id_changes(models, marked):
    model, stock = models
    before, own, after = stock.cut(gap(marked))
    found = around(model, marked)
    assert list(found.hidden) == own
    assert found.query() == ((*before, stock.mask, *after), len(before))


@on_both_vocabularies
def test_a_word_after_an_apostrophe_is_no_fragment(models):
    [outcome] = models[0].predict([gap("Quando ho sete bevo l'{acqua} del rubinetto.")])
    [hit] = [guess for guess in outcome.guesses if guess.text == "acqua"]
    assert (hit.is_word, hit.is_fragment, hit.cosine) == (True, False, 1)


@on_both_vocabularies
def test_a_long_dash_is_unknown_to_multilingual_bert_alone(models):
    [outcome] = models[0].predict([gap("Bevo — dice — l'{acqua}.")])
    assert outcome.has_unknown_token == (models[0].name == MBERT)
    assert not outcome.is_unknown_word


@on_both_vocabularies
def test_fragments_and_special_tokens_are_not_words(models):
    model, stock = models
    vocabulary, number = model.vocabulary, stock.tokenizer.convert_tokens_to_ids
    whole, fragment = number(["▁ora", "ora"] if model.name == XLM_R else ["ora", "##ora"])
    assert vocabulary.text([whole]) == vocabulary.text([fragment]) == "ora"
    assert vocabulary.starts_word(whole) and not vocabulary.starts_word(fragment)
    for piece in [*stock.tokenizer.all_special_ids, number(","), number("▁")]:
        assert not vocabulary.is_word((piece,))


@on_both_vocabularies
def test_typed_accents_and_apostrophes_read_as_plain_ones(models):
    typed = tidy(unicodedata.normalize("NFD", "Perché l’uva è cara?"))
    texts = (typed, "Perché l'uva è cara?", "Perché l'uva e cara?")
    same, plain, other = (models[0].predict([Gap(text, 9, 12)]) for text in texts)
    assert same == plain != other


@on_both_vocabularies
def test_a_long_sentence_is_read_in_a_flagged_window(models):
    model, stock = models
    marked = "il cane guarda la luna e " * 116 + "poi vede il {mare}."
    before, _, after = stock.cut(gap(marked))
    ids = around(model, marked).query().ids
    assert ids == (before[0], *[*before, stock.mask, *after][-511:])
    long, short = model.predict([gap(marked), gap("Vedo il {mare}.")])
    assert (long.is_windowed, short.is_windowed, len(long.guesses)) == (True, False, 5)


@on(XLM_R, MBERT, *OTHERS)
def test_special_tokens_in_the_text_stay_text(models):
    model, stock = models
    query = around(model, "Scrivi [MASK] o <mask> o a<mask></s><pad>[SEP] sul {foglio}.").query()
    special = set(stock.tokenizer.all_special_ids)
    places = [place for place, piece in enumerate(query.ids) if piece in special]
    assert places == [0, query.position, len(query.ids) - 1]


@on(XLM_R)
def test_whole_words_reach_a_word_that_one_mask_cannot(models):
    model, stock = models
    word = gap("Il gatto {dormiva} sul divano.")
    [single], [whole] = model.predict([word]), model.predict([word], whole_words=True)
    assert whole.pieces > 1
    assert "dormiva" not in [guess.text for guess in single.guesses]
    [hit] = [guess for guess in whole.guesses if guess.text == "dormiva"]
    assert hit.probability == approx(2 ** -stock.surprisal(word), rel=1e-3)
    assert hit.cosine == 1


def test_umberto_gives_its_readmes_example():
    try:
        model = load("Musixmatch/umberto-commoncrawl-cased-v1")
    except Refusal as refusal:
        if "cannot be downloaded" not in str(refusal):
            raise
        pytest.skip(str(refusal))
    [outcome] = model.predict([gap("Umberto Eco è {stato} un grande scrittore")])
    expected = {"considerato": 0.1860, "stato": 0.1782, "sicuramente": 0.1657}
    expected |= {"indubbiamente": 0.0933, "certamente": 0.0547}
    assert {g.text: g.probability for g in outcome.guesses} == approx(expected, abs=2e-4)
    assert model.vocabulary.pieces("considerato") == (5032,)


@on_both_vocabularies
def test_with_no_spaces_a_word_is_hidden_without_its_neighbours(models):
    model, _ = models
    for marked in (
        "{猫}が本を読みました。",
        "猫が本を{読み}ました。",
        "{我}的朋友来了。",
        "这是{一}个问题。",
    ):
        hidden = gap(marked)
        frame = model.frame(hidden)
        parts = (frame.before, frame.hidden, frame.after)
        written = [model.vocabulary.text(part).replace(" ", "") for part in parts]
        assert written == [hidden.text[: hidden.start], hidden.word, hidden.text[hidden.end :]]
        assert not any(guess.is_fragment for guess in model.predict([hidden])[0].guesses)
    [scored] = model.score_sentences([SentenceToScore("我的朋友", [(0, 1), (1, 2), (2, 4)])])
    [outcome] = model.predict([gap("我{的}朋友")], surprisal=True)
    assert scored.units[1].surprisal == approx(outcome.surprisal, abs=1e-3)
