"""The guidelines that a study has until its admin writes others. Only an admin's are stored."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

SKIPPING = _(
    "Skip a target that you cannot judge, and it goes to someone else. Flag one that the admin "
    "should see, and say why in a comment."
)
# In paragraphs.
FOR_TABLE_1 = (
    _(
        "A language model was asked to fill in the word in brackets. For each of its candidates, "
        "choose the highest step of the scale that is true of it. Judge the candidate as it would "
        "be read in the target's place, and not by how well it suits the sentence."
    ),
    _("Identical (9) is for another spelling of the very same word."),
    _(
        "Same word (8, 7) means another form of the same lemma, or the same root in another "
        "category."
    ),
    _(
        "Related (6, 5, 4) means a synonym, an antonym, a hyponym or hypernym, or a meronym or "
        "holonym, in the sense that the target has here. Words that merely share a topic are "
        "different words."
    ),
    _(
        "Category is the part of speech: a proper noun counts as a noun, and an auxiliary as a "
        "verb. Morphology is gender and number, and for verbs also mood, tense and person. A "
        "feature that a form does not show is no difference."
    ),
    _("No word (0) is for anything that is not a word of the language."),
    _(
        "Suggestions and analyses come from a tagger and a wordnet, which make mistakes, most of "
        "all in poetry. Read each one before you accept it."
    ),
    SKIPPING,
)
FOR_OWN_SCALE = (
    _(
        "A language model was asked to fill in the word in brackets. For each of its candidates, "
        "choose the highest step of the scale that is true of it."
    ),
    _("Word fragments and punctuation get the bottom step by rule, and are shown in grey."),
    SKIPPING,
)


def built_in(is_table_1: bool) -> str:
    """In the active language."""
    paragraphs = FOR_TABLE_1 if is_table_1 else FOR_OWN_SCALE
    return "\n\n".join(map(str, paragraphs))


def is_built_in(text: str) -> bool:
    """Admins and programs read them in English, and may send them back unchanged."""
    with translation.override(None):
        return text in (built_in(is_table_1=True), built_in(is_table_1=False))


def default_guidelines() -> str:
    """What a new plan stores. The first migration refers to this function."""
    return ""
