"""Tiny left-to-right models, against the method's arithmetic on their stock forward pass."""

import itertools
import math
import random
import re

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer, normalizers

from predictions import runs
from predictions.engine.left_to_right import search, tree, tree_decoder
from predictions.engine.left_to_right.network import AnyDecoder
from predictions.engine.values import Gap, SentenceToScore, WordsForGap
from predictions.sources.loading import load_apart
from studies import resources
from studies.errors import Refusal
from tests.predictions.left_to_right import StockDecoder, sentence, tiny_decoder, tiny_llama
from tests.predictions.stock import gap
from tests.predictions.test_runs import drain

BIT = math.log(2)
TEXTS = [
    "Oggi ringrazio della cortesia.",
    "Oggi ringrazio, (e bevo l'acqua) con te",
    "Oggi «penso» a un verde giardino — perché?",
    "Penso",
]
SMALL = {"head_dim": 8, "num_key_value_heads": 2}


def both(folder):
    model, stock = load_apart(str(folder)), StockDecoder(folder)
    return model, stock, stock.word_ends(model.vocabulary)


@pytest.fixture(scope="module", params=[tiny_decoder, tiny_llama])
def tiny_pair(request, tmp_path_factory):
    return both(request.param(tmp_path_factory.mktemp("decoder")))


def assert_units_follow_the_method(model, stock, ends, texts):
    for text, scored in zip(texts, model.score_sentences(list(map(sentence, texts))), strict=True):
        expected = [stock.surprisal(text, unit.start, unit.end, ends) for unit in scored.units]
        assert [unit.surprisal for unit in scored.units] == approx(expected, abs=1e-3)
        assert "".join(text[u.start : u.end] for u in scored.units) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("architecture", "shape"),
    [
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}),
        ("gpt_neox", {}),
        *((name, SMALL) for name in ("llama", "qwen2", "qwen3", "gemma", "olmo2", "phi")),
        ("mistral", SMALL | {"sliding_window": 4}),
        # These take the general path: they cap their logits, or have other kinds of position.
        ("gemma2", SMALL | {"final_logit_softcapping": 2.0}),
        ("bloom", {}),
        ("opt", {"ffn_dim": 64}),
        ("bert", {"is_decoder": True}),
    ],
)
def test_each_architecture_equals_its_stock_forward_pass(
    tmp_path, monkeypatch, architecture, shape
):
    monkeypatch.setattr(tree, "NODES_A_STEP", 20)
    monkeypatch.setattr(tree, "NODES_A_GROUP_ON_CPU", 7)
    monkeypatch.setattr(tree_decoder, "PIECES_A_SLAB", 128)
    model, stock, ends = both(tiny_decoder(tmp_path, architecture, **shape))
    assert model.kind == "left_to_right"
    assert isinstance(model.network, AnyDecoder) == (architecture not in tree_decoder.FAMILY)
    text = "Oggi ringrazio della cortesia"
    assert_units_follow_the_method(model, stock, ends, [text, "Oggi penso.", "Oggi"])
    [outcome] = model.predict([Gap(text, 5, 14)])
    best = outcome.guesses[0]
    expected = stock.surprisal(f"Oggi {best.text}", 5, None, ends)
    assert -math.log2(best.probability) == approx(expected, abs=1e-3)
    [[cosine]] = model.context_cosines([WordsForGap(Gap(text, 5, 14), ["parlavo"])])
    own, other = stock.context_vector(text, 5, 14), stock.context_vector("Oggi parlavo", 5, 12)
    assert cosine == approx(torch.cosine_similarity(own, other, dim=0).item(), abs=1e-4)


def test_the_path_for_gpus_and_arm_gives_the_same_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert_units_follow_the_method(*both(tiny_decoder(tmp_path)), TEXTS)


def test_a_model_that_sees_later_words_is_refused(tmp_path):
    tiny_decoder(tmp_path, "gemma", use_bidirectional_attention=True, **SMALL)
    with pytest.raises(Refusal, match="sees the words after"):
        load_apart(str(tmp_path))


def test_sentencepiece_ids_are_its_own(tmp_path):
    vocabulary = load_apart(str(tiny_llama(tmp_path))).vocabulary
    raw = SentencePieceProcessor(str(tmp_path / "tokenizer.model"))
    for text in [*TEXTS, "Scrivi <s> o </s> 🙂"]:
        assert list(vocabulary.tokenise(text).ids) == raw.encode(text)
    assert vocabulary.start == raw.bos_id()


def test_a_tokenizer_that_puts_a_space_before_any_text_cuts_words_alike(tmp_path):
    """Llama 2's `tokenizer.json` does."""
    model = load_apart(str(tiny_llama(tmp_path)))
    tokenizer = Tokenizer.from_str(model.vocabulary.tokenizer.to_str())
    tokenizer.pre_tokenizer = None
    steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    tokenizer.normalizer = normalizers.Sequence(steps)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    gaps = [Gap(TEXTS[1], *span) for span in sentence(TEXTS[1]).words]
    expected = model.predict(gaps, surprisal=True)
    assert load_apart(str(tmp_path)).predict(gaps, surprisal=True) == expected


def test_cosines_of_longer_texts_may_follow_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr(tree_decoder, "SPARE_NODES", 8)
    model = load_apart(str(tiny_decoder(tmp_path, max_position_embeddings=1024)))
    model.predict([gap("Oggi {penso}")])
    lists = [WordsForGap(gap("x" * 900 + " {penso}"), ["z" * 90, "q" * 90])]
    [cosines] = model.context_cosines(lists)
    assert cosines[1] == approx(
        model.context_cosines([WordsForGap(lists[0].gap, ["q" * 90])])[0][0]
    )


def test_units_follow_the_method_across_elisions_and_punctuation(tiny_pair):
    assert_units_follow_the_method(*tiny_pair, TEXTS)


@pytest.mark.parametrize(
    ("text", "ends_word"),
    [
        ("è", False),
        ("ж", False),
        ("猫", False),
        ("—", True),
        ("«", True),
        ("。", True),
        ("🙂", True),
    ],
)
def test_part_of_a_character_ends_a_word_if_the_character_does(tiny_pair, text, ends_word):
    vocabulary = tiny_pair[0].vocabulary
    written = vocabulary.tokenise(f"x{text}")
    assert vocabulary.ends_word[written.ids[written.count_before(1)]] == ends_word


@settings(max_examples=40, derandomize=True)
@given(
    st.lists(
        st.sampled_from([*"aè'.\",—猫🙂1", " ", " cup", "board", "'s", '."', "喜欢"]),
        min_size=1,
        max_size=12,
    )
)
def test_units_add_up_to_the_whole_sentence(tiny_pair, parts):
    model, stock, ends = tiny_pair
    text = " ".join("".join(parts).split())
    [scored] = model.score_sentences([sentence(text)])
    is_unspaced = text.endswith(("猫", "欢"))
    whole = stock.of_pieces(text) if is_unspaced else stock.so_far(text, ends)
    assert sum(unit.surprisal for unit in scored.units) == approx(-whole / BIT, abs=1e-3)
    assert scored.surprisal == approx(-whole / BIT, abs=1e-3)


def test_units_that_share_a_piece_divide_its_probability(tmp_path):
    model, stock, ends = both(tiny_decoder(tmp_path))
    [scored] = model.score_sentences([sentence('He said "stop."')])
    *before, shared = stock.ids('He said "stop."')
    assert stock.tokenizer.decode(shared) == '."'
    row = stock.rows(tuple(before))[-1].exp()
    stops = sum(row[n] for name, n in stock.tokenizer.get_vocab().items() if name[0] == ".")
    expected = [-math.log2(stops / row[ends].sum()), -math.log2(row[shared] / stops)]
    assert [unit.surprisal for unit in scored.units[-2:]] == approx(expected, abs=1e-3)


def test_a_script_without_spaces_has_no_correction(tiny_pair):
    model, stock, _ = tiny_pair
    [scored] = model.score_sentences([sentence("狗|猫|你。")])
    so_far = [-stock.of_pieces("狗猫你。"[:end]) / BIT for end in (1, 2, 3, 4)]
    assert list(itertools.accumulate(u.surprisal for u in scored.units)) == approx(so_far, abs=1e-3)
    [merged] = model.score_sentences([sentence("我|喜欢|猫。")])
    assert merged.surprisal == approx(-stock.of_pieces("我喜欢猫。") / BIT, abs=1e-3)


def test_plain_has_no_start_token_and_no_correction(tiny_pair):
    model, stock, _ = tiny_pair
    text = "Ringrazio della cortesia"
    ids = stock.ids(text)
    rows = stock.model(torch.tensor([ids])).logits[0].log_softmax(1)
    pieces = -rows[range(len(ids) - 1), ids[1:]] / BIT
    last_word = pieces[len(stock.ids("Ringrazio della")) - 1 :].sum().item()
    [scored] = model.score_sentences([sentence(text)], plain=True)
    assert scored.units[0].surprisal is None
    assert scored.units[2].surprisal == approx(last_word, abs=1e-3)
    assert scored.surprisal == approx(pieces.sum().item(), abs=1e-3)
    lists = [WordsForGap(Gap(text, *span), ["cortesia"]) for span in [(0, 9), (16, 24)]]
    [first], [last] = model.score_words(lists, plain=True)
    assert (first.surprisal, first.piece_rank, last.surprisal) == (
        None,
        None,
        approx(last_word, abs=1e-3),
    )


@pytest.mark.parametrize("pieces", ["bytes", "sentencepiece"])
def test_candidates_equal_an_exhaustive_search(tmp_path, monkeypatch, pieces):
    monkeypatch.setattr(search, "PIECES_AT_A_TIME", 2)
    lines = ["ab ab ab, aab bb (ba) ba.", "b a ab"]
    if pieces == "bytes":
        folder = tiny_decoder(tmp_path, lines=lines, size=11, all_bytes=False)
    else:
        folder = tiny_llama(tmp_path, lines, size=13, byte_fallback=False)
    model, stock, ends = both(folder)
    words = ["".join(w) for length in range(1, 7) for w in itertools.product("ab", repeat=length)]
    contexts = ["", "ab ", "ba, ", "b ("]
    outcomes = model.predict([gap(context + "{ab} b.") for context in contexts])
    for context, outcome in zip(contexts, outcomes, strict=True):
        bits = {word: stock.surprisal(context + word, len(context), None, ends) for word in words}
        best = sorted(words, key=bits.get)[:5]
        assert [guess.text for guess in outcome.guesses] == best
        expected = [2 ** -bits[word] for word in best]
        assert [guess.probability for guess in outcome.guesses] == approx(expected, rel=1e-3)
    widths = {len(model.vocabulary.pieces(g.text)) for o in outcomes for g in o.guesses}
    assert len(widths) > 1


def test_a_gap_has_the_measures_of_its_word(tiny_pair):
    model, stock, ends = tiny_pair
    text = TEXTS[1]
    [scored] = model.score_sentences([sentence(text)])
    words = [unit for unit in scored.units if unit.is_word]
    outcomes = model.predict([Gap(text, w.start, w.end) for w in words], surprisal=True)
    assert [o.surprisal for o in outcomes] == approx([w.surprisal for w in words], abs=1e-3)
    assert all((o.target_rank is None) == (o.pieces > 1) for o in outcomes)

    # Given that the word before has ended.
    [outcome] = model.predict([gap("Oggi {la}")])
    [piece] = stock.ids("Oggi la")[len(stock.ids("Oggi")) :]
    row = stock.rows(stock.ids("Oggi"))[-1]
    ended = row[ends].softmax(0)
    assert outcome.entropy == approx(-(ended * ended.log2()).sum().item(), abs=1e-3)
    assert outcome.target_rank == 1 + (row[ends] > row[piece]).sum()
    table = stock.model.get_input_embeddings().weight
    for guess in outcome.guesses:
        vector = table[list(stock.ids(f"Oggi {guess.text}")[len(stock.ids("Oggi")) :])].mean(0)
        cosine = torch.cosine_similarity(table[piece], vector, dim=0).item()
        assert guess.cosine == approx(cosine, abs=1e-5)


def test_supplied_words_get_what_they_would_as_targets(tiny_pair):
    model, stock, ends = tiny_pair
    words = ["la", "precipitevolissimo", "un giardino", "la", "l'"]
    for context in ("", "Oggi ", "Bevo l'", "Oggi, "):
        asked = WordsForGap(gap(context + "{la} con te."), [*words, ""])
        [scored] = model.score_words([asked])
        expected = [stock.surprisal(context + word, len(context), None, ends) for word in words]
        assert [word.surprisal for word in scored] == approx([*expected, None], abs=1e-3)
        places = [1 + sorted(set(expected)).index(value) for value in expected]
        assert [word.rank_in_list for word in scored] == [*places, None]
        assert model.raw_cosines([asked]) == [[word.cosine for word in scored]]
        assert scored[0].cosine == 1 and scored[-1].cosine is None
    [outcome] = model.predict([gap("Oggi, {la}")])
    assert outcome.target_rank == scored[0].piece_rank > 0
    assert scored[1].pieces > 1 and scored[1].piece_rank is None


def test_a_word_that_the_tokenizer_loses_has_no_numbers(tmp_path):
    model = load_apart(str(tiny_llama(tmp_path, size=300, byte_fallback=False)))
    [scored] = model.score_sentences([sentence("Penso a ж con te")])
    assert scored.surprisal is None
    assert [unit.surprisal is None for unit in scored.units] == [False, False, True, False, False]
    lost, beside = model.predict([gap("Penso a {ж}"), gap("Penso a ж {con}")], surprisal=True)
    assert (lost.is_unknown_word, lost.surprisal, lost.guesses[0].cosine) == (True, None, None)
    assert beside.has_unknown_token and not beside.is_unknown_word


@settings(max_examples=12, derandomize=True)
@given(st.text(min_size=1, max_size=20), st.data())
def test_any_text_and_span_gives_five_words(tiny_pair, text, data):
    start, end = data.draw(st.sampled_from(list(itertools.combinations(range(len(text) + 1), 2))))
    [outcome] = tiny_pair[0].predict([Gap(text, start, end)], surprisal=True)
    assert len({guess.text for guess in outcome.guesses}) == 5
    assert all(0 < guess.probability <= 1 for guess in outcome.guesses)


def running_text(sentences):
    words = random.Random(1).choices(re.findall(r"\w+", " ".join(TEXTS)), k=5 * sentences)
    text = " ".join(" ".join(words[n : n + 5]) + "." for n in range(0, len(words), 5))
    spans = sentence(text).words
    return text, [
        SentenceToScore(text, spans[n : n + 5], spans[n][0], spans[n + 4][1] + 1)
        for n in range(0, len(spans), 5)
    ]


def test_a_long_text_is_cut_on_the_left_and_read_at_most_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(tree_decoder, "SPARE_NODES", -400)
    model, stock, _ = both(tiny_decoder(tmp_path, max_position_embeddings=33))
    text, sentences = running_text(30)
    ids = stock.ids(text)
    read = []
    model.embeddings.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0].numel()))
    # One call a sentence, as jobs would ask.
    scored = [each for one in sentences for each in model.score_sentences([one])]
    assert len(ids) < sum(read) <= 2 * len(ids)
    assert (scored[0].is_windowed, scored[-1].is_windowed) == (False, True)
    whole = 0
    for count, piece in enumerate(ids):
        start = next(start for start in itertools.count(0, 16) if count - start <= 32)
        whole -= stock.rows(ids[start : start + 32])[count - start, piece].item() / BIT
    assert sum(each.surprisal for each in scored) == approx(whole, abs=1e-2)

    units = [unit for each in scored for unit in each.units]
    [at_once] = model.score_sentences([sentence(text)])
    expected = [unit.surprisal for unit in units]
    assert [unit.surprisal for unit in at_once.units] == approx(expected, abs=1e-3)
    outcomes = model.predict([Gap(text, u.start, u.end) for u in units[:60]], surprisal=True)
    assert [outcome.surprisal for outcome in outcomes] == approx(expected[:60], abs=1e-3)
    assert (outcomes[0].is_windowed, outcomes[-1].is_windowed) == (False, True)
    assert len(model.network.tree) <= model.network.tree.capacity == 112


def test_a_run_stores_a_left_to_right_models_words(sentences, tmp_path):
    name = resources.add(resources.MODEL, str(tiny_decoder(tmp_path)), "Tiny GPT-2").name
    run = runs.start_run(sentences, name)
    drain()
    assert not run.unpredicted().exists()
    prediction = run.predictions.first()
    target = prediction.target
    word = Gap(target.sentence.text, target.start, target.end)
    [expected] = load_apart(name).predict([word], surprisal=True)
    assert prediction.surprisal == approx(expected.surprisal, abs=1e-3)
    stored = prediction.candidates.order_by("rank").values_list("text", flat=True)
    assert list(stored) == [guess.text for guess in expected.guesses]
