from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from semantics.science import fusion, questions
from semantics.science.questions import Question, SynonymScore
from semantics.science.similarity import ComparedWord
from studies.errors import Refusal

QUESTION = Question("città", "NOUN", ["paese", "gatto", "tè"], "paese")


@pytest.mark.parametrize(
    "data",
    [
        "word,pos,a,b,c,d,answer\ncittà,NOUN,paese,gatto,tè,,paese".encode(),
        "Prova\n\nParola;Categoria;A;B;C;Risposta\r\n\r\nCittà;Nome.;Paese;gatto;tè;A".encode(
            "cp1252"
        ),
        "answer\tChoice 1\tChoice 2\tChoice 3\tPOS\tword\npaese\tpaese\tgatto\ttè\tn\tcittà".encode(
            "utf-16"
        ),
    ],
    ids=["clean", "Italian Excel", "other order"],
)
def test_files_as_people_save_them(data):
    assert questions.read(data, "en") == [QUESTION]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("big,ADJ,large,small,huge", "Row 2: the answer"),
        ("big,ADJ,large,large,large", "Row 2 needs"),
        ("big,thing,large,small,a", "Row 2: “thing”"),
        ("big,ADJ,large,small,a\n" * 2001, "between 1 and 2,000"),
        ("", "between 1 and 2,000"),
    ],
    ids=["answer", "choices", "category", "too many", "none"],
)
def test_a_bad_file_names_its_row(rows, cause):
    with pytest.raises(Refusal, match=cause):
        questions.read(f"word,pos,a,b,answer\n{rows}".encode(), "en")


def test_ties_and_unknown_words_count_as_wrong():
    answers = [[0.9, 0.1, None], [-0.1, 0.2, 0.2], [0.5, 0.5, 0.1], [None, 0.1, 0.2], [None] * 3]
    outcomes = [QUESTION.outcome(values) for values in answers]
    assert outcomes == ["right", "wrong", "tie", "unknown", "unknown"]
    assert questions.scores([QUESTION] * 5, answers) == [("NOUN", 1, 1, 1, 2), ("all", 1, 1, 1, 2)]


@given(st.integers(0, 200), st.integers(1, 200))
def test_intervals_are_wilsons(right, wrong):
    expected = proportion_confint(right, right + wrong, method="wilson")
    assert SynonymScore("all", right, wrong, 0, 0).interval == pytest.approx(expected, abs=1e-9)


class Listed:
    def __init__(self, **values):
        self.values = values

    def between(self, word, other):
        return self.values.get(other.lemma)


def test_fusion_multiplies_chances_whatever_the_scales():
    parts = [Listed(near=0.95, far=0.0), Listed(near=4, far=8, half=8)]
    fused = fusion.Fusion(parts, [[n / 10 for n in range(9)], [2, 4, 8]])
    values = {
        w: fused.between(ComparedWord("x", "x"), ComparedWord(w, w))
        for w in ("near", "far", "half", "none")
    }
    assert values == {
        "near": pytest.approx(-log(1 / 10 * 3 / 4)),
        "far": pytest.approx(-log(1 * 2 / 4)),
        "half": pytest.approx(1 - log(2 / 4)),
        "none": None,
    }
