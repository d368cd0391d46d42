"""Table 1 of Delmonte and Busetto: how close a candidate is to its target."""

from enum import IntEnum

from studies.marking import gettext_noop as _


class PaperStep(IntEnum):
    """The number is the key that annotators press, and ten times the paper's value."""

    NO_WORD = 0
    DIFFERENT_CATEGORY = 1
    SAME_CATEGORY = 2
    SAME_MORPHOLOGY = 3
    RELATED_DIFFERENT_CATEGORY = 4
    RELATED_SAME_CATEGORY = 5
    RELATED_SAME_MORPHOLOGY = 6
    SAME_WORD_DIFFERENT_CATEGORY = 7
    SAME_WORD_DIFFERENT_MORPHOLOGY = 8
    IDENTICAL = 9


# Each label's heading, and the detail that follows it.
LABELS = {
    PaperStep.NO_WORD: (_("No word"), ""),
    PaperStep.DIFFERENT_CATEGORY: (_("Different word"), _("different category")),
    PaperStep.SAME_CATEGORY: (_("Different word"), _("same category, different morphology")),
    PaperStep.SAME_MORPHOLOGY: (_("Different word"), _("same category and morphology")),
    PaperStep.RELATED_DIFFERENT_CATEGORY: (_("Related"), _("different category")),
    PaperStep.RELATED_SAME_CATEGORY: (_("Related"), _("same category, different morphology")),
    PaperStep.RELATED_SAME_MORPHOLOGY: (_("Related"), _("same category and morphology")),
    PaperStep.SAME_WORD_DIFFERENT_CATEGORY: (_("Same word"), _("different category")),
    PaperStep.SAME_WORD_DIFFERENT_MORPHOLOGY: (_("Same word"), _("different morphology")),
    PaperStep.IDENTICAL: (_("Identical"), ""),
}

# The identical step alone has a value for each rank: its name, its label and the paper's value.
IDENTICAL_BY_RANK = (
    ("identical_first", "Identical, in first position", 1.0),
    ("identical_second", "Identical, in second position", 0.99),
    ("identical_third", "Identical, in third position", 0.97),
    ("identical_later", "Identical, in fourth position or later", 0.95),
)

# A target and a candidate for each step, from 0 up.
EXAMPLES = {
    "it": (
        "lavoro → -zione",
        "lavoro → sempre",
        "lavoro → finestre",
        "lavoro → giardino",
        "lavoro → faticare",
        "lavoro → mestieri",
        "lavoro → impiego",
        "lavoro → lavorare",
        "lavoro → lavori",
        "cor → cuore",
    ),
    "en": (
        "choice → -tion",
        "choice → slowly",
        "choice → windows",
        "choice → garden",
        "choice → select",
        "choice → options",
        "choice → option",
        "choice → choose",
        "choice → choices",
        "colour → color",
    ),
}


def language_of_examples(language: str) -> str:
    """A language with no examples gets those in English."""
    return language if language in EXAMPLES else "en"
