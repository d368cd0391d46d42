"""The sentences, and what is known of their words."""

from collections.abc import Iterator

from corpora import bands
from reports.analysis.facts import DeskFacts
from reports.analysis.report import Report
from reports.presentation.blocks import plural
from reports.presentation.methods import references
from reports.presentation.methods.references import Citations
from reports.presentation.methods.summaries import scope
from reports.presentation.methods.wording import day, history, listed


def design(report: Report, cite: Citations) -> Iterator[str]:
    language = report.facts.language
    if report.has_targets:
        yield (
            f"A language model proposed words for chosen places in {language} sentences, and these "
            "candidates were scored by how close they are to the word that was there, the target "
            f"{cite(references.DELMONTE_AND_BUSETTO)}."
        )
    else:
        yield f"A language model gave the surprisal of every word of some {language} sentences."
    yield f"This report is of {scope(report)}."


def sentences(report: Report, cite: Citations) -> Iterator[str]:
    for each in report.facts.sets:
        yield f"The set “{each.name}” was first imported on {day(each.created_at)}."
        if each.credit:
            yield f"Its source is: {each.credit.rstrip('. ')}."
        if each.tagger:
            yield f"Its words were analysed with {listed(each.tagger.split('; '))}."
        # With no record, the words may have come analysed, so that no tagger ran.
        if each.tagging.records:
            yield from history(each.tagging, "automatic analyses", cite)
        yield from _written_at_the_desk(each.desk)


def _written_at_the_desk(desk: DeskFacts) -> Iterator[str]:
    if drafts := desk.unchanged + desk.edited:
        yield (
            f"For {drafts:,} of the set's sentences, Lacuna's rules drafted the canonical order "
            f"from a dependency tree. A person accepted {plural(desk.unchanged, 'draft')} "
            f"unchanged, and edited {desk.edited:,}."
        )
        if desk.parsers:
            sources = [parser or "the set's own file" for parser in desk.parsers]
            yield f"The trees came from {listed(sources)}."
    if desk.without_draft:
        yield (
            f"A person wrote {desk.without_draft:,} of the set's sentences from another variant, "
            "with no draft."
        )


def frequency(report: Report, cite: Citations) -> Iterator[str]:
    if not (report.has_targets or report.has_measures):
        return
    yield report.facts.frequency
    if (report.whole_sample.targets.band_source == bands.WORDFREQ).any():
        yield f"Counts from wordfreq are estimates {cite(references.WORDFREQ)}."
        yield from history(report.facts.counting, "look-ups in wordfreq", cite)
