"""The methods section: only what was done to these data, in sentences that a paper can use."""

from collections.abc import Callable, Iterator

from reports.analysis.report import Report
from reports.presentation.blocks import Block, Cell, Heading, Paragraph, ReportTable
from reports.presentation.methods import (
    materials,
    model,
    models,
    people,
    scores,
    statistics,
    targets,
)
from reports.presentation.methods.references import Citations
from reports.presentation.methods.summaries import covered, dated_scope, provenance, scope

__all__ = ["as_text", "covered", "dated_scope", "provenance", "scope", "section"]

# Each function gives its paragraph's sentences, and none if that was not done to these data.
# `cite(reference)` gives the citation, and has the work listed at the end.
PARAGRAPHS: list[tuple[str, Callable[[Report, Citations], Iterator[str]]]] = [
    ("Design.", materials.design),
    ("Sentences.", materials.sentences),
    ("Targets.", targets.targets),
    ("Frequency.", materials.frequency),
    ("Model.", model.prediction),
    ("Probability and cosine.", model.probability_and_cosine),
    ("Surprisal.", model.surprisal),
    ("Scores.", scores.scores),
    ("Grading.", scores.grading),
    ("Suggestions.", scores.suggestions),
    ("Other similarities.", scores.similarities),
    ("Coverage.", statistics.coverage),
    ("Correlations.", statistics.correlations),
    ("Chance level.", statistics.chance),
    ("Intervals.", statistics.intervals),
    ("Comparisons.", statistics.comparisons),
    ("Effect of frequency.", statistics.frequency),
    ("Sentences' surprisal.", models.minimal_pairs),
    ("Factors.", models.factors),
    ("Measures.", models.measures),
    ("Mixed models.", models.mixed),
    ("People.", people.answers),
    ("Software.", statistics.software),
]
# A report with no target leaves these out.
ABOUT_SCORES = (scores.scores, scores.grading, scores.suggestions, scores.similarities)


def section(report: Report) -> Iterator[Block]:
    cite = Citations()
    for lead, write in PARAGRAPHS:
        applies = report.has_targets or write not in ABOUT_SCORES
        if applies and (sentences := list(write(report, cite))):
            yield Paragraph(lead, " ".join(sentences))
    if report.has_targets:
        yield _scale(report)
    yield Heading("References")
    for entry in cite.entries():
        yield Paragraph("", entry)


def _scale(report: Report) -> ReportTable:
    facts = report.facts
    if not facts.is_table_1:
        note = "This study's own."
    elif facts.is_scale_edited:
        note = "The steps of Delmonte and Busetto (2022), with this study's own values."
    else:
        note = "Table 1 of Delmonte and Busetto (2022)."
    rows = [[Cell(str(key)), Cell(label), Cell(f"{value:g}")] for key, label, value in facts.scale]
    return ReportTable("The scale", note, ["Step", "Meaning", "Value"], rows, labels=2)


def as_text(report: Report) -> str:
    parts = [f"Methods of “{report.facts.study}”: {dated_scope(report)}."]
    for block in section(report):
        if isinstance(block, ReportTable):
            rows = ("  ".join(cell.text for cell in row) for row in block.rows)
            parts.append("\n".join([f"{block.title}. {block.note}", *rows]))
        elif isinstance(block, Paragraph):
            parts.append(f"{block.lead} {block.text}".strip())
        elif isinstance(block, Heading):
            parts.append(block.text)
    return "\n\n".join(parts) + "\n"
