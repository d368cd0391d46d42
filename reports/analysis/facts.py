"""What the methods section says of a study."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from corpora.masking import Masking


@dataclass(frozen=True)
class Record:
    """One stretch of work with the same software."""

    began_at: datetime
    ended_at: datetime
    # By package.
    versions: dict[str, str]


@dataclass(frozen=True)
class History:
    records: list[Record]
    # False if some of the work has no record, as that of the first release has none.
    is_whole: bool


@dataclass(frozen=True)
class DeskFacts:
    """How many of a set's sentences were written at the writing desk, and from what."""

    unchanged: int = 0
    edited: int = 0
    without_draft: int = 0
    # What gave the drafts their trees. "" stands for the set's own file.
    parsers: tuple[str, ...] = ()


@dataclass(frozen=True)
class TargetFacts:
    """A set's rule for its targets, and how far people departed from it."""

    masking: Masking
    # Items in which a person chose for every word, so that the rule did not apply.
    fully_chosen_items: int = 0
    # In the other items.
    masked_words: int = 0
    unmasked_words: int = 0


@dataclass(frozen=True)
class SetFacts:
    name: str
    credit: str
    tagger: str
    created_at: datetime
    tagging: History
    desk: DeskFacts = DeskFacts()
    # None if its run masks no word.
    targets: TargetFacts | None = None


class Context(StrEnum):
    """What a model reads around a target. The values are a run's."""

    SENTENCE = "sentence"
    FIRST = "first"
    SET = "set"


@dataclass(frozen=True)
class ModelFacts:
    name: str
    revision: str
    is_left_to_right: bool
    has_whole_words: bool
    # Surprisal has no start token and no word-boundary correction.
    is_plain: bool
    context: Context
    context_sentences: int
    predictions: History
    context_cosines: History
    # Of every word.
    surprisal: History


@dataclass(frozen=True)
class Facts:
    study: str
    # When the snapshot was read, and with which versions its statistics are worked out.
    taken_at: datetime
    versions: dict[str, str]
    language: str
    seed: int
    is_starter: bool
    sets: list[SetFacts]
    # Sentences on the source of the counts, and on the bands.
    frequency: str
    counting: History
    model: ModelFacts
    # How many suggestions each wordnet helped to make. The key "" is for those that had none.
    wordnets: dict[str, int]
    # The versions of the model-written thesaurus that helped too.
    thesauri: list[str]
    # How many suggestions rest on another reading of their target than its analysis.
    second_readings: int
    # A sentence on what suggestions could not recognise, if anything.
    wordnet_problem: str
    suggesting: History
    # The times of the first and the last judgement, if there is one.
    judged_between: tuple[datetime, datetime] | None
    # Key, label and value of each row of the scale.
    scale: list[tuple[int, str, float]]
    is_table_1: bool
    is_scale_edited: bool
    # Sentences on which steps are given by rule.
    scale_rules: str
