import itertools
import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from predictions.engine.distributions import likeliest
from predictions.engine.masked import network
from predictions.engine.masked.frames import Frame, Query
from predictions.engine.values import Gap, SentenceToScore, WordsForGap
from predictions.sources.embeddings import raw_embeddings
from predictions.sources.loading import load
from tests.predictions import factories
from tests.predictions.stock import Stock, gap

GAPS = [
    gap("{Oggi} ringrazio della cortesia."),
    gap("Oggi {ringrazio} della cortesia."),
    gap("Oggi ringrazio della {cortesia}."),
    gap("Penso a un {verde} giardino ove con te."),
]


@pytest.mark.parametrize(
    ("architecture", "shape"),
    [
        *((name, {}) for name in ("bert", "roberta", "xlm-roberta", "camembert", "distilbert")),
        ("bert", {"hidden_act": "relu"}),
        ("bert", {"tie_word_embeddings": False}),
        ("bert", {"num_hidden_layers": 1}),
        ("electra", {}),
        ("albert", {"embedding_size": 16}),
    ],
)
def test_each_architecture_equals_its_stock_forward_pass(
    tmp_path, monkeypatch, architecture, shape
):
    monkeypatch.setattr(network, "TOKENS_A_STEP", 150)
    monkeypatch.setattr(network, "QUERIES_A_BATCH", 7)
    folder = factories.tiny_model(tmp_path, architecture, **shape)
    model, stock = load(str(folder)), Stock(folder)
    torch.manual_seed(1)
    lengths = [3, 9, 9, 9, 20, 4, 33, 9, 70, 5, 5, model.limit] * 2
    queries = [Query(tuple(torch.randint(5, 12, [n]).tolist()), n // 2) for n in lengths]
    rows = dict(model.network.read(queries))
    for index, (ids, position) in enumerate(queries):
        expected = stock.model(torch.tensor([ids])).logits[0, position].log_softmax(0)
        torch.testing.assert_close(rows[index], expected, atol=1e-4, rtol=0)
    marked = "Oggi {ringrazio} della cortesia."
    [cosines] = model.context_cosines([WordsForGap(gap(marked), ["verde", "parlavo"])])
    others = [marked.replace("ringrazio", word) for word in ("verde", "parlavo")]
    assert cosines == approx([stock.context_cosine(marked, other) for other in others], abs=1e-4)


def test_surprisal_unmasks_pieces_from_left_to_right(tiny_folder):
    stock = Stock(tiny_folder)
    outcomes = load(str(tiny_folder)).predict(GAPS, surprisal=True)
    assert [outcome.pieces for outcome in outcomes] == [1, 9, 1, 1]
    assert [o.surprisal for o in outcomes] == approx(list(map(stock.surprisal, GAPS)), abs=1e-3)


@pytest.mark.parametrize("word", ["猫", "\u200d", "a" * 101])
def test_a_word_that_the_tokenizer_loses_has_no_surprisal_or_rank(tiny_folder, word):
    gaps = [gap(f"Penso a {{{word}}} con te.")]
    [outcome] = load(str(tiny_folder)).predict(gaps, surprisal=True)
    assert (outcome.surprisal, outcome.target_rank, len(outcome.guesses)) == (None, None, 5)


def test_outputs_beyond_the_vocabulary_are_no_words(tmp_path):
    folder = factories.tiny_model(tmp_path, vocab_size=2000)
    model = load(str(folder))
    guesses = [guess for outcome in model.predict(GAPS) for guess in outcome.guesses]
    assert {guess.is_word for guess in guesses if not guess.text} == {False}
    for outcome in model.predict(GAPS, whole_words=True):
        assert all(guess.text for guess in outcome.guesses)


def unpruned_beam(stock, word):
    before, _, after = stock.cut(word)
    names = stock.tokenizer.convert_ids_to_tokens(range(len(stock.tokenizer)))
    starts = [n for n, name in enumerate(names) if name[0] != "[" and name[0].isalnum()]
    continuations = [n for n, name in enumerate(names) if name.startswith("##")]
    words = {}
    for width in (1, 2, 3):
        paths = [(1.0, [])]
        for known in range(width):
            longer = []
            for product, pieces in paths[:4]:
                row = stock.probabilities(before + pieces, width - known, after).tolist()
                fitting = continuations if known else starts
                longer += [(product * row[piece], [*pieces, piece]) for piece in fitting]
            paths = sorted(longer, reverse=True)
        for product, pieces in paths[:5]:
            words[stock.spell(pieces)] = max(product, words.get(stock.spell(pieces), 0))
    return sorted(words.items(), key=lambda item: -item[1])[:5]


def test_whole_words_equal_a_beam_search_with_no_short_cuts(tmp_path):
    folder = factories.tiny_model(tmp_path)
    stock = Stock(folder)
    # Make a few pieces likely, as in a trained model, so that longer words can win.
    likely = stock.tokenizer.convert_tokens_to_ids(["con", "verde", "##a", "##o"])
    stock.model.get_output_embeddings().bias[likely] += 7
    stock.model.save_pretrained(folder)
    outcomes = load(str(folder)).predict(GAPS, whole_words=True)
    for word, outcome in zip(GAPS, outcomes, strict=True):
        texts, products = zip(*unpruned_beam(stock, word), strict=True)
        assert tuple(guess.text for guess in outcome.guesses) == texts
        assert [guess.probability for guess in outcome.guesses] == approx(products, rel=1e-3)
        assert all(guess.is_word and not guess.is_fragment for guess in outcome.guesses)
    widths = {len(stock.tokenizer.tokenize(g.text)) for o in outcomes for g in o.guesses}
    assert widths == {1, 2, 3}


@given(st.integers(5, 3000), st.integers(0, 1000))
def test_the_quick_top_five_is_the_plain_one(size, seed):
    row = torch.randperm(size, generator=torch.manual_seed(seed)).float()
    assert [path.pieces[0] for path in likeliest(row, 5)] == row.topk(5).indices.tolist()


@given(st.integers(0, 40), st.integers(0, 40), st.integers(1, 4), st.integers(4, 50))
def test_a_window_is_full_and_as_centred_as_the_text_allows(left, right, width, room):
    before, after = tuple(range(100, 100 + left)), tuple(range(200, 200 + right))
    around = Frame((1,), before, (), after, (2,), mask=0, room=room, expects_word_start=True)
    ids, position = around.query(width=width)
    lead, rest = ids[1:position], ids[position + width : -1]
    assert ids == (1, *before[left - len(lead) :], *[0] * width, *after[: len(rest)], 2)
    assert len(ids) - 2 == min(room, left + width + right)
    assert around.is_cut(width) == ((lead, rest) != (before, after))
    assert len(lead) == left or len(lead) >= len(rest) - 1
    assert len(rest) == right or len(rest) >= len(lead) - 1


@given(st.text(min_size=1, max_size=30), st.data())
def test_any_text_and_span_gives_five_guesses(tiny_folder, text, data):
    start, end = data.draw(st.sampled_from(list(itertools.combinations(range(len(text) + 1), 2))))
    [outcome] = load(str(tiny_folder)).predict([Gap(text, start, end)], surprisal=True)
    assert len(outcome.guesses) == 5
    for guess in outcome.guesses:
        assert math.isfinite(guess.probability)
        assert guess.cosine is None if outcome.is_unknown_word else math.isfinite(guess.cosine)


def test_a_batch_that_runs_out_of_memory_is_split(tiny_folder):
    model = load(str(tiny_folder))
    expected = model.predict(GAPS, surprisal=True)

    def allow(most):
        def allocate(module, inputs):
            if sum(len(ids) for step in inputs[0] for ids, _ in step) > most:
                torch.empty(2**60, dtype=torch.uint8)

        return model.network.module.register_forward_pre_hook(allocate)

    with allow(2):
        outcomes = model.predict(GAPS, surprisal=True)
    assert [o.surprisal for o in outcomes] == approx([o.surprisal for o in expected], abs=1e-4)
    with allow(0), pytest.raises(RuntimeError, match="memory"):
        model.predict(GAPS)


def test_raw_embeddings_are_means_over_pieces(tiny_folder):
    stock = Stock(tiny_folder)
    vectors = raw_embeddings(str(tiny_folder), ["ringrazio", "猫"])
    pieces = stock.tokenizer("ringrazio", add_special_tokens=False).input_ids
    assert list(vectors) == ["ringrazio"]
    table = stock.model.get_input_embeddings().weight
    assert vectors["ringrazio"] == approx(table[pieces].mean(0).numpy())
    everything = raw_embeddings(str(tiny_folder))
    assert "verde" in everything and not {"[MASK]", ",", "##a"} & set(everything)


def test_a_sentences_score_is_its_pseudo_log_likelihood(tiny_folder):
    model, stock = load(str(tiny_folder)), Stock(tiny_folder)
    text = "Oggi ringrazio, con te."
    [scored] = model.score_sentences([SentenceToScore(text, [(0, 4), (5, 14), (16, 19), (20, 22)])])
    units = [(text[unit.start : unit.end], unit.is_word) for unit in scored.units]
    assert units == [
        (unit, unit.isalpha()) for unit in ("Oggi", "ringrazio", ",", "con", "te", ".")
    ]
    expected = [stock.surprisal(Gap(text, unit.start, unit.end)) for unit in scored.units]
    assert [unit.surprisal for unit in scored.units] == approx(expected, abs=1e-3)
    assert scored.surprisal == approx(sum(expected), abs=1e-3)


def test_a_piece_counts_once_and_a_lost_word_leaves_no_total(tiny_folder):
    whole, split, lost = load(str(tiny_folder)).score_sentences(
        [
            SentenceToScore("un verde", [(0, 2), (3, 8)]),
            SentenceToScore("un verde", [(0, 2), (3, 5), (5, 8)]),
            SentenceToScore("un 猫", [(0, 2), (3, 4)]),
        ]
    )
    assert split.surprisal == approx(whole.surprisal) and split.units[2].surprisal is None
    assert lost.surprisal is lost.units[1].surprisal is None
    assert lost.units[0].surprisal > 0


def test_supplied_words_get_what_they_would_as_targets(tiny_folder):
    model, stock = load(str(tiny_folder)), Stock(tiny_folder)
    words = ["verde", "ringrazio", "con", "猫", ""]
    asked = WordsForGap(gap("Penso a un {verde}."), words)
    [scored] = model.score_words([asked])
    assert model.raw_cosines([asked]) == [[word.cosine for word in scored]]
    as_targets = [gap(f"Penso a un {{{word}}}.") for word in words[:3]]
    expected = list(map(stock.surprisal, as_targets))
    assert [word.surprisal for word in scored] == approx([*expected, None, None], abs=1e-3)
    assert [w.rank_in_list for w in scored[:3]] == [1 + sorted(expected).index(e) for e in expected]
    ranks = [outcome.target_rank for outcome in model.predict(as_targets)]
    assert [word.piece_rank for word in scored[:3]] == ranks
    assert ranks[1] is None and ranks[2] > 0
    cosine = stock.cosine(stock.cut(as_targets[0])[1], stock.cut(as_targets[1])[1])
    assert [scored[n].cosine for n in (0, 1, 3, 4)] == approx([1, cosine, None, None], abs=1e-5)


def test_a_word_in_an_elisions_place_is_kept_apart_from_the_next(tiny_folder):
    words = ["un", "l'", ",", "猫"]
    [cosines] = load(str(tiny_folder)).context_cosines([WordsForGap(gap("Oggi {l'}oro"), words)])
    expected = Stock(tiny_folder).context_cosine("Oggi {l'}oro", "Oggi {un} oro")
    assert cosines == approx([expected, 1, None, None], abs=1e-4)
