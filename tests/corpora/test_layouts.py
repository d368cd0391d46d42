"""Stimulus files as labs keep them. Every sample here was written for these tests."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.designs import PAPER, SINGLE
from corpora.files import sentences
from corpora.files.options import Options
from corpora.marking import apply_marks, read_marks
from corpora.masking import EVERY_WORD
from tests.corpora.factories import as_csv
from tests.corpora.factories import sentence as tagged

ORDERS = """item,condition,sentence,rating
1,OSV,The soup Ann made.,"3,5"
1,SVO,Ann made the soup.,6
1,VOS,Made the soup Ann.,NA
2,svo,Tom fed the cat.,"6,25"
2,OSV,The cat Tom fed.,
"""
REGIONS = """item_number,condition_name,region_number,region_name,content,RT,plausibility
1,comma,1,Intro,While the man hunted,410,5
1,comma,2,Comma,",",NA,5
1,comma,3,Noun,the deer,388,5
1,comma,4,Verb,ran,402,5
1,comma,5,End,.,,5
1,bare,2,Comma,,NA,4
1,bare,1,Intro,While the man hunted,405,4
1,bare,3,Noun,the deer,390,4
1,bare,4,Verb,ran,530,4
1,bare,5,End,.,,4
"""
WORDS = """item,word,sentence,context_length,sent_id,N400,tag
The dog saw the cat and,the,"The dog saw the cat and the bird, too.",6,7,-1.5,DET
Ann,can't,Ann can't swim.,1,9,0.5,AUX
The dog saw,the,"The dog saw the cat and the bird, too.",3,7,2.5,DET
The dog saw the cat and the,"bird,","The dog saw the cat and the bird, too.",7,7,NA,NOUN
Ann can't,swim.,Ann can't swim.,2,9,1e-2,VERB
"""
SELF_PACED = """item,cond,zone,word,region,RT
1,short,1,The,subject,301
1,short,2,dog,subject,322
1,short,3,barked.,verb,410
1,long,1,The,subject,299
1,long,2,old,subject,310
1,long,3,dog,subject,330
1,long,4,barked.,verb,398
"""
CONTEXTS = """item\tcontext_s1\tcontext_s2\texpected\trelated\tunrelated\tconstraint
1\tIt was pouring.\tShe opened her\tumbrella\traincoat\tviolin\tH
2\tThe kettle boiled.\tHe made some\ttea\tcoffee\tshoes\tL
"""
BLANKS = """Question\tResponse_Entropy\tAnswer_1\tAnswer_2\tAnswer_3\tPercent_1\tPercent_2
She could not think of the __________.\t1.2\tword\ttext\tnumber\t0.7\t0.2
____ bark at night.\t0.1\tDogs\t\tc***\t1\t
He slept in a __________.\t0\tbed\t\t\t1\t
"""


def attempt(text, name="stimuli.csv", language="en", **options):
    data = text.encode() if isinstance(text, str) else text
    return sentences.read(name, data, Options(language=language, **options))


def read(text, layout, **options):
    reading = attempt(text, **options)
    assert (reading.problems, reading.layout) == ([], layout)
    return reading


def texts(reading):
    return {draft.code: draft.texts() for draft in reading.drafts}


def only_sentence(reading):
    [draft] = reading.drafts
    [sentence] = draft.sentences.values()
    return sentence


def marked(sentence):
    return [sentence.text[start:end] for start, end in sentence.marks]


def regions(sentence):
    return {name: sentence.text[start:end] for name, start, end in sentence.regions}


def test_a_row_a_variant_takes_any_names():
    reading = read(ORDERS, "variant_rows")
    design = reading.change.design
    assert (design.variants, design.baseline, design.factors) == (("OSV", "SVO", "VOS"), "SVO", {})
    assert texts(reading)["2"] == {"OSV": "The cat Tom fed.", "SVO": "Tom fed the cat."}
    assert reading.drafts[1].extra == {"rating (SVO)": "6,25"}
    assert reading.measures == {"sentence": ["rating"]}
    assert read(ORDERS, "variant_rows", baseline="vos").change.design.baseline == "VOS"
    assert "not one of the file's variants: OSV, SVO" in attempt(ORDERS, baseline="X").problems[0]


def test_a_variant_named_c_is_canonical_only_among_the_paper_s_labels():
    rows = "item,condition,text\n1,c,One.\n1,{},Two.\n"
    assert read(rows.format("a"), "variant_rows").change.design.variants == ("c", "a")
    assert read(rows.format("nc"), "variant_rows").change.design == PAPER


def test_lettered_ids_make_one_item_where_the_letter_is_the_variant():
    rows = "id,condition,text\n1a,active,One.\n1b,passive,Two.\n2a,{},Three.\n"
    assert texts(read(rows.format("active"), "variant_rows")) == {
        "1": {"active": "One.", "passive": "Two."},
        "2": {"active": "Three."},
    }
    assert list(texts(read(rows.format("passive"), "variant_rows"))) == ["1a", "1b", "2a"]


def test_rows_with_no_ids_that_are_sorted_by_variant_are_not_paired():
    rows = "condition,text\nactive,One.\nactive,Two.\npassive,Three.\npassive,Four.\n"
    reading = read(rows, "variant_rows")
    assert [len(draft.sentences) for draft in reading.drafts] == [1, 1, 1, 1]
    assert "give those rows one id" in reading.notes[0]


@pytest.mark.parametrize("above", ["", "Meine Sätze;;\n"])
@pytest.mark.parametrize("first_header", ["Nr.", "Item"])
def test_a_header_of_variants_is_found_under_a_title_or_after_an_abbreviation(above, first_header):
    rows = f"{above}{first_header};SVO;OSV\n7;Ann made the soup.;The soup Ann made.\n"
    assert texts(read(rows, "variant_columns")) == {
        "7": {"SVO": "Ann made the soup.", "OSV": "The soup Ann made."}
    }


def test_german_headers_and_a_terminal_s_colours():
    reading = read("Kontext\tWort\n\x1b[1;32mShe opened her\x1b[0m\tumbrella\n", "contexts")
    assert only_sentence(reading).text == "She opened her umbrella"


def test_a_sentence_with_no_variant_is_not_canonical():
    assert read("id,text\n1,It rains.\n", "sentence_rows").change.design == SINGLE
    reading = read("id,variant,text\n1,canonical,It rains.\n2,,It snows.\n", "variant_rows")
    assert texts(reading)["2"] == {"sentence": "It snows."}
    assert "name no variant" in reading.notes[0]


def test_the_paper_s_files_keep_other_columns_as_extras():
    wide = "item_id,non_canonical,canonical,word,condition\n7,Rains it.,It rains.,rains,a\n"
    long = "id,variant,text,word,condition\n1,NC,Rains it.,rains,a\n1,C,It rains.,rains,a\n"
    for table, layout in ((wide, "variant_columns"), (long, "variant_rows")):
        reading = read(table, layout, roles={"structures": ""})
        assert (reading.change.design, list(texts(reading))) == (PAPER, ["1"])
        assert reading.drafts[0].extra.items() >= {("word", "rains"), ("condition", "a")}


def test_a_treebank_s_other_comments_are_never_its_text():
    lines = ["# gloss = It rains today", "# condition = {}", "1\tPiove\tpiovere\tVERB" + "\t_" * 6]
    treebank = "\n\n".join("\n".join(lines).format(name) for name in ("a", "b"))
    assert texts(read(treebank, "variant_rows", name="a.conllu")) == {
        "1": {"a": "Piove", "b": "Piove"}
    }


def crossed(with_names):
    rows = [["row_id", "item", "voice", "length", "sentence", "condition"]]
    for item in "12":
        for voice in ("active", "passive"):
            for length in ("short", "long"):
                text = f"A {voice} and {length} one, number {item}."
                rows.append([len(rows), item, voice, length, text, voice[0] + length[0]])
    return as_csv([row if with_names else row[:-1] for row in rows])


def test_factor_columns_cross_into_variants():
    design = read(crossed(with_names=False), "variant_rows").change.design
    assert design.variants == ("active_short", "active_long", "passive_short", "passive_long")
    assert design.factors["length"]["passive_long"] == "long"
    named = read(crossed(with_names=True), "variant_rows").change.design
    assert named.factors["voice"] == {
        "as": "active",
        "al": "active",
        "ps": "passive",
        "pl": "passive",
    }


@pytest.mark.parametrize(
    ("names", "factors"),
    [
        ("full_ambig cut_ambig full_plain cut_plain", ["full/cut", "ambig/plain"]),
        ("x-a-1 x-a-2 x-b-1 x-b-2", ["a/b", "1/2"]),
        ("+wh_+gap +wh_-gap -wh_+gap -wh_-gap", ["+wh/-wh", "+gap/-gap"]),
        ("full_ambig cut_ambig full_plain", []),
        ("sentence_good sentence_bad", []),
    ],
)
def test_factors_are_seen_in_names_that_cross_fully(names, factors):
    rows = [["item", "condition", "text"], *([1, name, f"Be {name}."] for name in names.split())]
    assert list(read(as_csv(rows), "variant_rows").change.design.factors) == factors


def test_thirteen_variants_are_refused_with_the_columns_still_on_show():
    rows = [["item", "condition", "text"], *([1, f"v{n}", f"It is {n}."] for n in range(13))]
    reading = attempt(as_csv(rows))
    assert "13 variants (v0, v1, v2, v3…), and a set may have 12" in reading.problems[0]
    assert reading.roles["variant"] == "condition"


def test_a_column_a_variant_has_the_good_one_as_baseline():
    record = {
        "sentence_bad": "The boys sings loudly.",
        "sentence_good": "The boys sing loudly.",
        "prefix": "The boys sing",
        "rating_good": 6.5,
        "rating_bad": 2,
        "pairID": 0,
    }
    reading = read(json.dumps(record), "variant_columns", name="pairs.jsonl")
    assert reading.change.design.baseline == "sentence_good"
    assert reading.drafts[0].extra == {
        "prefix": "The boys sing",
        "rating (sentence_good)": "6.5",
        "rating (sentence_bad)": "2",
    }


def test_columns_are_variants_if_their_sentences_are_alike_or_if_chosen():
    table = (
        "id,SVO,OSV,gloss\n1,Anna ha letto il libro.,Il libro Anna ha letto.,She read it through.\n"
    )
    assert read(table, "variant_columns").roles["variants"] == ["SVO", "OSV"]
    chosen = read(table, "variant_columns", roles={"variants": ["gloss", "OSV"]})
    assert list(texts(chosen)["1"]) == ["gloss", "OSV"]


def test_a_row_a_region_keeps_empty_regions_and_joins_punctuation():
    reading = read(REGIONS, "region_rows")
    [draft] = reading.drafts
    assert draft.texts() == {
        "comma": "While the man hunted, the deer ran.",
        "bare": "While the man hunted the deer ran.",
    }
    bare = draft.sentences["bare"]
    assert list(regions(bare).items())[1:4] == [
        ("Comma", ""),
        ("Noun", "the deer"),
        ("Verb", "ran"),
    ]
    assert bare.region_cells["Verb"] == {"RT": "530"}
    assert draft.extra == {"plausibility (comma)": "5", "plausibility (bare)": "4"}
    assert reading.measures == {"region": ["RT"], "sentence": ["plausibility"]}
    assert not reading.change.only_marks


@pytest.mark.parametrize(
    ("language", "parts", "text"),
    [
        (
            "en",
            "The boys'|aunt|did|n't|say|\"|no|\"|(|twice|)|.",
            "The boys' aunt didn't say \"no\" (twice).",
        ),
        ("it", "Bevo|l'|acqua|,|un po'|amara|.", "Bevo l'acqua, un po' amara."),
        ("zh", "我|喜欢|苹果|。", "我喜欢苹果。"),
    ],
)
def test_words_spell_their_sentence_as_it_is_written(language, parts, text):
    rows = [["item", "word"], *([1, part] for part in parts.split("|"))]
    assert only_sentence(read(as_csv(rows), "word_rows", language=language)).text == text


def test_a_row_a_word_makes_each_sentence_once():
    reading = read(WORDS, "word_rows")
    assert list(texts(reading)) == ["7", "9"]
    dog, ann = (draft.sentences["sentence"] for draft in reading.drafts)
    assert (dog.marks, marked(ann)) == ([[12, 15], [24, 27], [28, 32]], ["can't", "swim"])
    assert [(start, cells["N400"]) for start, _, cells in dog.word_cells] == [
        (12, "2.5"),
        (24, "-1.5"),
        (28, "NA"),
    ]
    assert reading.change.mentions.word_columns == ("N400", "tag")
    assert (reading.measures, reading.change.only_marks) == ({"word": ["N400"]}, True)
    every = read(WORDS, "word_rows", masking="every_word").change
    assert (every.masking, every.only_marks) == (EVERY_WORD, False)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["the", "The", "dog", "dog,", "“dog”", "do"]), min_size=3, max_size=8),
    st.sampled_from(["context", "position", "order of rows"]),
    st.randoms(),
)
def test_each_measure_lands_on_its_own_word(words, guide, chance):
    words = ["So", *words]
    text = " ".join(words)
    guides = {"context": lambda n: " ".join(words[:n]), "position": str}
    rows = [[text, word, n, guides.get(guide, bool)(n)] for n, word in enumerate(words)]
    if guide in guides:
        chance.shuffle(rows)
    sentence = only_sentence(read(as_csv([["text", "word", "RT", guide], *rows]), "word_rows"))
    found = [(len(text[:start].split()), cells["RT"]) for start, _, cells in sentence.word_cells]
    assert found == [(n, str(n)) for n in range(len(words))]


def test_self_paced_words_spell_the_sentence_and_its_regions():
    [draft] = read(SELF_PACED, "word_rows").drafts
    long = draft.sentences["long"]
    assert regions(long) == {"subject": "The old dog", "verb": "barked."}
    assert marked(long) == ["The", "old", "dog", "barked"]
    assert long.word_cells[3].cells == {"RT": "398"}


def test_ids_that_are_given_once_count_in_the_rows_below():
    table = "item,condition,word\n1,a,It\n,,rains.\n,b,It\n,,snows.\n2,a,Go\n,,on.\n"
    assert texts(read(table, "word_rows")) == {
        "1": {"a": "It rains.", "b": "It snows."},
        "2": {"a": "Go on."},
    }


def test_a_phrase_in_the_column_of_words_is_a_region():
    table = "sentence,position,word,RT\n1,1,The old dog,700\n1,2,barked.,400\n"
    sentence = only_sentence(read(table, "word_rows"))
    assert (regions(sentence), sentence.region_cells) == (
        {"1": "The old dog"},
        {"1": {"RT": "700"}},
    )


def test_a_context_over_two_columns_with_a_word_for_each_variant():
    reading = read(CONTEXTS, "contexts")
    design = reading.change.design
    assert (design.variants, design.baseline) == (("expected", "related", "unrelated"), "expected")
    wrong = reading.drafts[0].sentences["unrelated"]
    assert wrong.text == "It was pouring. She opened her violin"
    assert (marked(wrong), regions(wrong)) == (["violin"], {"target": "violin"})
    assert reading.drafts[0].extra == {"constraint": "H"}


def test_many_words_may_follow_one_context():
    rows = [["He made some", f"word{n}", "lemma", n] for n in range(30)]
    reading = read(as_csv([["context", "word", "lemma", "cloze"], *rows]), "contexts")
    assert (len(reading.drafts), reading.measures) == (30, {"word": ["cloze"]})
    with_id = as_csv([["item", "context", "word"], *([4, *row[:2]] for row in rows[:3])])
    assert list(texts(read(with_id, "contexts"))) == ["4", "4 (2)", "4 (3)"]


def test_a_blank_takes_the_first_answer():
    reading = read(BLANKS, "blanks")
    first, second, _ = (draft.sentences["sentence"] for draft in reading.drafts)
    assert (first.text, marked(second)) == ("She could not think of the word.", ["Dogs"])
    assert first.word_cells[0].cells["Percent_2"] == "0.2"
    assert reading.drafts[0].extra == {"Answer_2": "text", "Answer_3": "number"}


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("text,word\nThe a and the a.,a\n", "Row 2: Its sentence has “a” 2 times."),
        ("text,word\nA cat.,cat\nA cat.,A\nA cat.,dog\n", "Row 4: Its sentence does not have"),
        ("text,word\nA cat.,cat\nA cat.,cat\n", "Row 3: Another row has this “cat”"),
        ("id,text,word\n1,A cat.,cat\n1,A dog.,A\n", "Row 3: Its sentence differs"),
        ("item,position,word\n1,1,A\n1,1,cat\n", "Row 3: Its sentence has position 1 twice"),
        ("subject,item,word\n1,1,A\n1,1,cat\n2,1,A\n2,1,cat\n", "Average over people first"),
        ("item,text\n1,A cat.\n1,A dog.\n", "choose the columns that tell them apart"),
        ("word,RT\nA,300\ncat,310\n", "which rows make each sentence"),
        (
            "text,word\nA ___ and a ___.,cat\n",
            "Row 2: Its sentence needs one blank (____), and has 2",
        ),
        ("text,word\nShe walk___.,ed\n", "Row 2: “ed” does not make a whole word"),
        ("context,word\nA,cat\nThe,\n", "Row 3: It has no word."),
        ("item,region,content\n1,a,A\n1,a,cat\n", "two regions named “a”"),
    ],
)
def test_what_cannot_be_placed_is_refused_with_its_cause(table, problem):
    [found] = attempt(table).problems
    assert problem in found


def test_brackets_mark_regions_by_number_or_by_name():
    table = "id,a,b\n1,The horse [raced] [fell].,The horse [that was raced] [fell].\n"
    [draft] = read(table, "variant_columns", brackets="only").drafts
    assert regions(draft.sentences["a"]) == {"1": "raced", "2": "fell"}
    assert regions(draft.sentences["b"]) == {"1": "that was raced", "2": "fell"}
    named = read_marks("She said [so: yes] and [verb = left].")
    assert (named.text, regions(named)) == (
        "She said so: yes and left.",
        {"1": "so: yes", "verb": "left"},
    )
    assert read_marks("A [cat].").regions == []


def test_each_word_of_a_marked_region_is_a_target():
    sentence = read_marks("It raced [past the barn] today.")
    sentence.words = tagged(sentence.text).words
    apply_marks(sentence, only=True)
    assert [sentence.form(word) for word in sentence.words if word.choice] == [
        "past",
        "the",
        "barn",
    ]


def test_brackets_are_targets_by_default_where_there_is_no_tagger():
    table = "text\nGallia est [omnis] divisa.\n"
    reading = read(table, "sentence_rows", language="la")
    assert (marked(only_sentence(reading)), reading.change.only_marks) == (["omnis"], True)
    assert "[" in only_sentence(read(table, "sentence_rows", language="la", brackets="text")).text


def test_ids_are_no_measures_and_a_slip_in_a_measure_is_named():
    rows = [[f"It is {n}.", n, n, n, n or "3oo"] for n in range(9)]
    reading = read(
        as_csv([["text", "listID", "trial", "number_of_words", "RT"], *rows]), "sentence_rows"
    )
    assert reading.measures == {"sentence": ["number_of_words"]}
    assert "“RT” is kept as text, not as a measure, because row 2 has “3oo”" in reading.warnings[0]


def test_a_layout_reads_the_same_however_it_was_saved():
    reversed_columns = "\n".join("\t".join(row.split("\t")[::-1]) for row in CONTEXTS.split("\n"))
    pairs = "id,SVO,OSV\n1,Ann made the soup.,The soup Ann made.\n"
    for layout, clean, untidy in [
        ("contexts", CONTEXTS, reversed_columns),
        ("blanks", BLANKS, BLANKS.replace("\n", "\t\n")),
        ("variant_columns", pairs, pairs.replace(" ", "\xa0")),
        ("variant_rows", ORDERS, ORDERS.replace("svo", "ＳＶＯ.")),
        ("word_rows", WORDS, WORDS.replace("Ann,can't,", "Ann,can’t!,")),
    ]:
        assert texts(read(untidy, layout)) == texts(read(clean, layout))
    shouted = read(SELF_PACED.replace("subject", "SUBJECT", 1), "word_rows")
    assert shouted.drafts == read(SELF_PACED, "word_rows").drafts
