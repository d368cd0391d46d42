"""How candidates came by their values."""

from collections.abc import Iterator

from reports.analysis.report import Report
from reports.presentation.blocks import plural
from reports.presentation.methods import references
from reports.presentation.methods.references import Citations
from reports.presentation.methods.summaries import provenance
from reports.presentation.methods.wording import history, when

# How the ids of the Open Multilingual Wordnet's lexicons begin.
OMW = "omw-"


def scores(report: Report, cite: Citations) -> Iterator[str]:
    yield provenance(report)
    yield (
        "Each candidate has a value on the scale below, and a target's score is the highest value "
        "among its candidates."
    )
    yield (
        "A target is a hit if a candidate is identical to it as the model spells it, whatever its "
        "letter case."
    )
    yield report.facts.scale_rules


def grading(report: Report, cite: Citations) -> Iterator[str]:
    if report.is_provisional:
        return
    if not (period := report.facts.judged_between):
        yield "No judgement of these sentences counts yet."
        return
    yield f"Annotators judged the other candidates {when(*period)}."
    yield "The grading screen showed no probability, cosine, rank, model or variant label."
    yield "A candidate's value is the one an admin decided, or else the mean of its judgements."
    if report.facts.is_table_1:
        yield "A spelling variant is a hit if an admin or all its judgements say so."
    yield (
        f"Agreement is Krippendorff's α {cite(references.KRIPPENDORFF)}. It and the following "
        "figures are of the whole study, whatever this report's filters."
    )
    yield from report.grading


def suggestions(report: Report, cite: Citations) -> Iterator[str]:
    facts = report.facts
    if not facts.wordnets:
        return
    yield (
        "To suggest a step automatically, each candidate was analysed in its target's place, and "
        "compared with the target by lemma, category and morphology."
    )
    if facts.second_readings:
        yield (
            f"For {plural(facts.second_readings, 'candidate word')}, the step rests on a second "
            "reading of the target, which the tagger or the thesaurus made likely."
        )
    for wordnet, count in facts.wordnets.items():
        words = plural(count, "candidate word")
        if not wordnet:
            effect = "" if facts.thesauri else ", so related words were not recognised there"
            yield f"No wordnet was at hand for {words}{effect}."
        elif wordnet.startswith(OMW):
            citation = cite(references.OPEN_MULTILINGUAL_WORDNET)
            yield f"For {words}, relations of meaning are from the wordnet {wordnet} {citation}."
        else:
            yield f"For {words}, relations of meaning are from the wordnet {wordnet}."
    if facts.thesauri:
        yield (
            "Relations of meaning, derivations and old spellings were first sought in Lacuna's own "
            f"thesaurus (version {', '.join(facts.thesauri)}), which a language model wrote and "
            "no linguist has checked."
        )
    yield from history(facts.suggesting, "study's suggestions", cite)


def similarities(report: Report, cite: Citations) -> Iterator[str]:
    for similarity in report.sample.similarities:
        yield f"{similarity.label}: {similarity.description}"
        if similarity.is_circular:
            yield "It is circular with these scores, which a wordnet helped to make."
