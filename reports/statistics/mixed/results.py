"""What fitting a model gives. The report puts these values into words."""

from dataclasses import dataclass
from enum import Enum, auto

from reports.statistics.mixed.specification import Model


class TermRole(Enum):
    # Fixed effects
    INTERCEPT = auto()
    MAIN_EFFECT = auto()
    INTERACTION = auto()
    LOG_FREQUENCY = auto()
    DOMAIN = auto()
    # Random effects
    ITEM_INTERCEPT = auto()
    WORD_INTERCEPT = auto()
    ANNOTATOR_INTERCEPT = auto()
    ITEM_SLOPE = auto()


@dataclass(frozen=True)
class LevelContrast:
    """One level of a column less another."""

    column: str
    level: str
    reference: str


@dataclass(frozen=True)
class Term:
    role: TermRole
    # The table's columns that it is made from: several for an interaction.
    columns: tuple[str, ...] = ()
    # Empty if it compares no levels, or stands for every level of a dropped fixed effect.
    contrasts: tuple[LevelContrast, ...] = ()


class Reason(Enum):
    """Why a term was dropped."""

    TOO_FEW_LEVELS = auto()
    # More domains than a table can show, or so many that no item is left to test them against.
    TOO_MANY_LEVELS = auto()
    # Each level has a single row, so the term is the residual.
    NO_REPEATS = auto()
    NO_VARIANCE = auto()
    # More than half of the rows lack a value.
    MOSTLY_MISSING = auto()
    # The terms before it already say the same.
    COLLINEAR = auto()
    # It predicts hits perfectly, so its estimate would be infinite.
    SEPARATION = auto()
    MAIN_EFFECT_DROPPED = auto()


@dataclass(frozen=True)
class Dropped:
    term: Term
    reason: Reason


@dataclass(frozen=True)
class Coefficient:
    """A fixed effect, with a 95% interval and a two-sided test of zero by the same Student's t.

    `low`, `high` and `p` are NaN where the model cannot test it: see `Fit.lacks_word_intercept`.
    """

    term: Term
    # As in the formula, and in lme4's output.
    name: str
    value: float
    error: float
    # `error` over the model's own standard error: above 1 between items in a logistic model.
    widening: float
    freedom: int
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Spread:
    """The standard deviation of a random effect."""

    term: Term
    # As lme4 has it: the group, a full stop, and the slope or (Intercept).
    name: str
    deviation: float


@dataclass(frozen=True)
class Indicator:
    """A variable of the formula: 1 on the rows of the contrast's level, else 0, less `centre`."""

    name: str
    contrast: LevelContrast
    centre: float


@dataclass(frozen=True)
class Coding:
    """How the table's columns became the variables of the formula."""

    outcome_name: str
    indicators: tuple[Indicator, ...]
    # Rows that have no finite number in one of these columns are left out.
    numeric_columns: tuple[str, ...]


@dataclass(frozen=True)
class Fit:
    model: Model
    # In lme4's syntax, without what was dropped. With no random effect left, it is lm's or glm's.
    formula: str
    coefficients: tuple[Coefficient, ...]
    spreads: tuple[Spread, ...]
    # None in a logistic model.
    residual_deviation: float | None
    dropped: tuple[Dropped, ...]
    rows: int
    # Left out, though they have the model's flags and its outcome.
    rows_without_frequency: int
    items: int
    # A word's rows are alike, yet its intercept was dropped for separation. Log frequency then has
    # no test, since it would count each word once for every variant.
    lacks_word_intercept: bool
    coding: Coding


class Obstacle(Enum):
    """Why there is no model at all."""

    TOO_FEW_ITEMS = auto()
    CONSTANT_OUTCOME = auto()
    # The terms explain the outcome exactly, as when it never differs between an item's variants.
    NO_RESIDUAL = auto()
    NOT_CONVERGED = auto()


@dataclass(frozen=True)
class NoFit:
    model: Model
    obstacle: Obstacle
    rows: int
    items: int
