"""How the writing desk spaces a draft, and cuts it into phrases."""

from hypothesis import given
from hypothesis import strategies as st

from corpora.desk.phrases import phrased
from corpora.text import spaced_like


def test_a_draft_is_spaced_as_its_original():
    draft = "Dice: l'uomo paga 3,5 euro, poi va…"
    tokenised = "L' uomo paga 3,5 euro , dice : poi va …"
    assert spaced_like(draft, tokenised, "it") == "Dice : l' uomo paga 3,5 euro , poi va …"
    assert spaced_like("Va, ecc., poi.", "Poi , ecc. , va .", "it") == "Va , ecc. , poi ."
    assert spaced_like(draft, "L'uomo paga, dice.", "it") == draft


@given(st.text("ab «,. ", max_size=12), st.lists(st.text("ab «,", max_size=4), max_size=5))
def test_phrases_always_make_up_their_text(text, phrases):
    assert phrased(text, phrases).text == text


def test_a_phrase_keeps_its_opening_quotation_mark():
    cut = phrased("Dice Luca, « basta ».", ["dice", "Luca", ", «basta»"])
    assert (cut.phrases, cut.capitalised) == (["Dice ", "Luca, ", "« basta »."], ["Luca"])
