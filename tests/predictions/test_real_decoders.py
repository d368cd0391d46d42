"""Published left-to-right models, against their own plain forward pass and minicons."""

import math

import pytest
import torch
from minicons.scorer import IncrementalLMScorer
from pytest import approx

from predictions import runs
from predictions.engine.values import WordsForGap
from predictions.sources.loading import load
from studies import jobs
from tests.corpora.factories import ready_set
from tests.predictions.left_to_right import StockDecoder, sentence
from tests.predictions.stock import gap

GPT2, PYTHIA = "openai-community/gpt2", "EleutherAI/pythia-70m"
pytestmark = pytest.mark.slow

SMOL = "HuggingFaceTB/SmolLM2-135M"
on_all = pytest.mark.parametrize("models", [GPT2, PYTHIA, SMOL], indirect=True)
on_gpt2 = pytest.mark.parametrize("models", [GPT2], indirect=True)


@pytest.fixture(scope="module")
def models(request):
    return load(request.param), StockDecoder(request.param)


def test_gpt2_goes_through_a_run(study):
    study.language = "en"
    study.save()
    sentences = ready_set(study, [("news", None, "She had a cup of coffee.")])
    run = runs.start_run(sentences, GPT2)
    assert (run.kind, run.mode, run.label) == ("left_to_right", "whole_words", "GPT-2")
    jobs.drain([jobs.Queue.PREDICTIONS])
    [made], [scored] = run.predictions.all(), run.scores.all()
    cosines = dict(made.candidates.values_list("text", "context_cosine"))
    assert made.hit_rank and cosines["coffee"] == 1 and 0.5 < cosines["tea"] < 1
    assert made.surprisal == approx(scored.score.units[-2].surprisal, abs=1e-3)
    assert 2**-made.surprisal == approx(made.candidates.get(text="coffee").probability, rel=1e-3)


@on_all
def test_results_equal_the_stock_models(models):
    model, stock = models
    # Pythia's logits are in the hundreds, where fp32 itself is no finer.
    close = 2e-2 if model.name == PYTHIA else 1e-3
    ends, text = stock.word_ends(model.vocabulary), "Sip l'acqua, 12 cups of tea"
    [scored] = model.score_sentences([sentence(text)])
    expected = [stock.surprisal(text, unit.start, unit.end, ends) for unit in scored.units]
    assert [unit.surprisal for unit in scored.units] == approx(expected, abs=close)

    context = "She poured herself a cup of "
    [outcome] = model.predict([gap(context + "{tea}.")])
    assert {"coffee", "tea"} <= {guess.text for guess in outcome.guesses}
    last = outcome.guesses[-1]
    expected = stock.surprisal(context + last.text, len(context), None, ends)
    assert -math.log2(last.probability) == approx(expected, abs=close)

    [[cosine]] = model.context_cosines([WordsForGap(gap(context + "{tea}."), ["rooibos"])])
    vectors = [stock.context_vector(context + w, len(context), None) for w in ("tea", "rooibos")]
    assert cosine == approx(torch.cosine_similarity(*vectors, dim=0).item(), abs=1e-3)


@on_gpt2
@pytest.mark.filterwarnings("ignore:tokenizer is changed")
def test_plain_sentence_scores_equal_minicons(models):
    model, stock = models
    texts = ["Katherine can't help herself.", 'He said "stop."']
    scorer = IncrementalLMScorer(stock.model, tokenizer=stock.tokenizer)
    expected = scorer.sequence_score(texts, lambda scores: -scores.sum().item(), base_two=True)
    scored = model.score_sentences(list(map(sentence, texts)), plain=True)
    assert [each.surprisal for each in scored] == approx(expected, abs=1e-3)


@on_gpt2
def test_candidates_are_whole_words(models):
    marked = ["I wanted to go, but I {could} not."]
    marked += ["The saxophone and the other woodwinds, such as the flute and the {oboe}"]
    marked += ["Je ne sais pas ce qui se passe dans {la} ville."]
    negation, instrument, elision = models[0].predict(list(map(gap, marked)))
    words = {guess.text for guess in negation.guesses}
    assert "didn't" in words and not words & {"didn", "couldn", "wasn"}
    assert "l'" in {guess.text for guess in elision.guesses}
    assert any(len(models[0].vocabulary.pieces(g.text)) > 1 for g in instrument.guesses)


@on_gpt2
def test_a_word_does_not_take_a_longer_words_share(models):
    words = [WordsForGap(gap("She put the plates away in the kitchen {}"), ["cup", "cupboard"])]
    [[cup, cupboard]] = models[0].score_words(words)
    [[plain_cup, _]] = models[0].score_words(words, plain=True)
    assert cup.probability < cupboard.probability < plain_cup.probability
    assert (cup.rank_in_list, cupboard.rank_in_list) == (2, 1)
