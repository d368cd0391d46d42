"""Simulates studies, for how often mixed models reject a true null and how long they take."""

import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from reports.statistics.mixed.fitting import fit_model
from reports.statistics.mixed.results import Fit, TermRole
from reports.statistics.mixed.specification import Factor, Family, Model

Factors = tuple[Factor, ...]

DESIGNS: dict[str, Factors] = {
    "pair": (Factor("variant", ("canonical", "non_canonical")),),
    "four": (Factor("variant", ("SVO", "OSV", "OVS", "VOS")),),
    "2x2": (
        Factor("reduction", ("unreduced", "reduced")),
        Factor("ambiguity", ("unambiguous", "ambiguous")),
    ),
    "twelve": (Factor("variant", tuple("abcdefghijkl")),),
}
OUTCOMES = ("score", "hit", "surprisal")
WORDS_AN_ITEM = (4, 10)
# Standard deviations, where a row's own noise has 1.
ITEM_SPREAD, WORD_SPREAD, SLOPE_SPREAD = 0.5, 1.0, 0.6
SCORES = np.array([0, 0.1, 0.3, 0.6, 0.8, 1])
SCORE_THRESHOLDS = [-2.2, -1, 0, 0.4, 0.6]


def simulate(
    items: int,
    factors: Factors,
    seed: int,
    slope_spread: float = SLOPE_SPREAD,
    word_spread: float = WORD_SPREAD,
) -> pd.DataFrame:
    """A row a target. Variant, frequency and domain have no effect on any outcome."""
    chance = np.random.default_rng(seed)
    variants = pd.DataFrame(
        product(*(factor.levels for factor in factors)), columns=[f.column for f in factors]
    )
    item_of_word = np.repeat(
        np.arange(items), chance.integers(*WORDS_AN_ITEM, items, endpoint=True)
    )
    words = len(item_of_word)
    word = np.repeat(np.arange(words), len(variants))
    variant = np.tile(np.arange(len(variants)), words)
    item = item_of_word[word]

    # Each sentence departs from its item, so that a difference between two has `slope_spread`.
    of_sentences = chance.normal(0, slope_spread / np.sqrt(2), (items, len(variants)))
    ease = (
        chance.normal(0, ITEM_SPREAD, items)[item]
        + chance.normal(0, word_spread, words)[word]
        + of_sentences[item, variant]
        + chance.normal(size=len(word))
    )
    score = SCORES[np.digitize(ease, SCORE_THRESHOLDS)]
    return (
        variants.iloc[variant]
        .reset_index(drop=True)
        .assign(
            item=item,
            word_id=word,
            domain=np.where(item % 5 < 2, "poetry", "news"),
            log_frequency=chance.normal(4, 1.2, words)[word],
            score=score,
            hit=score == 1,
            surprisal=8 - 2 * ease,
        )
    )


def judgements(targets: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Two of four annotators judge each target's five candidates."""
    chance = np.random.default_rng(seed)
    rows = targets.loc[targets.index.repeat(5 * 2)].reset_index(drop=True)
    annotator = (rows.item + rows.index % 2) % 4
    leniency = np.array([-0.4, 0, 0.1, 0.3])[annotator]
    step = 2 + 4 * rows.score + leniency + chance.normal(0, 1.5, len(rows))
    return rows.assign(annotator=annotator, step=step.round().clip(0, 9))


def model_of(outcome: str, factors: Factors) -> Model:
    return Model(outcome, factors, Family.LOGISTIC if outcome == "hit" else Family.GAUSSIAN)


def rejections(
    outcome: str, factors: Factors, items: int, studies: int, **spreads: float
) -> dict[str, float]:
    """For each kind of term, the percentage of its tests with p below 0.05."""
    is_rejected = defaultdict(list)
    not_fitted = 0
    for seed in range(studies):
        fit = fit_model(simulate(items, factors, seed, **spreads), model_of(outcome, factors))
        if not isinstance(fit, Fit):
            not_fitted += 1
            continue
        for coefficient in fit.coefficients:
            if coefficient.term.role is not TermRole.INTERCEPT and not np.isnan(coefficient.p):
                is_rejected[coefficient.term.role.name.lower()].append(coefficient.p < 0.05)
    rates = {role: round(100 * float(np.mean(tests)), 1) for role, tests in is_rejected.items()}
    return rates | {"not_fitted": not_fitted}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=["errors", "speed"])
    parser.add_argument("--design", choices=DESIGNS, default="pair")
    parser.add_argument("--rows", type=int, nargs="+", default=[250, 10_000, 100_000])
    parser.add_argument("--items", type=int, nargs="+", default=[18, 100])
    parser.add_argument("--outcomes", choices=OUTCOMES, nargs="+", default=OUTCOMES)
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--slope-spreads", type=float, nargs="+", default=[0, SLOPE_SPREAD])
    parser.add_argument("--word-spread", type=float, default=WORD_SPREAD)


def measure(options: Namespace) -> dict[str, Any]:
    factors = DESIGNS[options.design]
    if options.what == "speed":
        times = {f"{rows} targets": _seconds_to_fit(factors, rows) for rows in options.rows}
        return {"import_s": _seconds_to_import(), **times}
    cases = product(options.items, options.outcomes, options.slope_spreads)
    return {
        f"{items} items, {outcome}, slope {slope}": rejections(
            outcome,
            factors,
            items,
            options.studies,
            slope_spread=slope,
            word_spread=options.word_spread,
        )
        for items, outcome, slope in cases
    }


def _seconds_to_fit(factors: Factors, rows: int) -> dict[str, float]:
    rows_an_item = np.mean(WORDS_AN_ITEM) * np.prod([len(factor.levels) for factor in factors])
    targets = simulate(round(rows / rows_an_item), factors, seed=0)
    work = [(targets, model_of(outcome, factors)) for outcome in OUTCOMES]
    work.append((judgements(targets, 0), replace(model_of("step", factors), annotator="annotator")))
    seconds = {}
    for table, model in work:
        # The processor's time, since a fit has one thread and other work may be running.
        start = time.process_time()
        fit_model(table, model)
        seconds[f"{model.outcome}_s"] = round(time.process_time() - start, 2)
    return seconds


def _seconds_to_import() -> float:
    """In a new process that has what the other statistics need already."""
    program = (
        "import time, reports.statistics.estimates; start = time.process_time();"
        "import reports.statistics.mixed.fitting; print(time.process_time() - start)"
    )
    return round(float(subprocess.check_output([sys.executable, "-c", program])), 2)
