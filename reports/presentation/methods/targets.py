"""How the targets were chosen, and how many there are."""

from collections.abc import Iterator

from corpora.masking import EVERY_WORD, Masking
from corpora.words import CATEGORIES
from reports.analysis.facts import TargetFacts
from reports.analysis.report import Report
from reports.presentation import naming
from reports.presentation.blocks import plural
from reports.presentation.methods.references import Citations
from reports.presentation.methods.wording import listed


def targets(report: Report, cite: Citations) -> Iterator[str]:
    for each in report.facts.sets:
        if each.targets:
            yield _rule(each.name, each.targets.masking)
            yield from _exceptions(report, each.targets)
    yield from _totals(report)


def _rule(set_name: str, masking: Masking) -> str:
    if not masking.categories:
        return f"In the set “{set_name}”, each target was marked in the file or chosen by hand."
    words = "every word"
    if set(masking.categories) != set(EVERY_WORD.categories):
        words = f"every {listed(CATEGORIES[category] for category in masking.categories)}"
    if masking.regions:
        noun = "region" if len(masking.regions) == 1 else "regions"
        names = listed(f"“{name}”" for name in masking.regions)
        words = f"{words} of the {noun} {names}"
    return f"In the set “{set_name}”, the rule for targets was to take {words}."


def _exceptions(report: Report, facts: TargetFacts) -> Iterator[str]:
    if facts.fully_chosen_items:
        yield (
            f"The rule was not applied to {naming.items(report, facts.fully_chosen_items)}, where "
            "each target was marked in the file or chosen by hand."
        )
    if facts.masked_words:
        yield (
            f"A person added {plural(facts.masked_words, 'word')} outside the rule, by hand or by "
            "marks in the file."
        )
    if facts.unmasked_words:
        yield f"A person left out {plural(facts.unmasked_words, 'word')} by hand."
    if (facts.masked_words or facts.unmasked_words) and report.design.contrasts:
        yield "A word is counted once for each variant that has it."


def _totals(report: Report) -> Iterator[str]:
    targets = report.sample.targets
    if targets.empty:
        return
    counts = targets.category.value_counts()
    kinds = [
        f"{CATEGORIES.get(category, 'unclassified')} ({count:,})"
        for category, count in counts[counts > 0].items()
    ]
    yield (
        f"The report has {plural(len(targets), 'target')} in "
        f"{plural(targets.sentence.nunique(), 'sentence')}. By category they are {listed(kinds)}."
    )
