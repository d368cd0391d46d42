"""Model-labelled candidates, and how well suggested steps agree with them.

`labels.csv` has a row for each candidate word of a target. It names the target by its source,
sentence and offsets, since the treebanks' sentences are not ours to copy. Each row has the steps
of three labellings, and the middle one is its label. Some rows for development have only one.
"""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_low

from annotation.suggestions import doubts
from annotation.suggestions.comparing import compare
from annotation.suggestions.relations import AnalysedWord, Relations
from annotation.table_1 import PaperStep
from corpora.files import conllu
from corpora.nlp import tagging
from corpora.text import fold, tidy
from corpora.words import Word
from semantics import upkeep, wordnets
from semantics.science.analysis import TargetSlot, WordAnalysis, analyse
from workflows import starter

FOLDER = Path(__file__).parent
RELATED = range(PaperStep.RELATED_DIFFERENT_CATEGORY, PaperStep.RELATED_SAME_MORPHOLOGY + 1)


@dataclass(frozen=True)
class Source:
    language: str
    # A treebank's name in the folder of treebanks, or the path of a table.
    file: str | Path
    column: str = ""


SOURCES = {
    "it_pud": Source("it", "it_pud-ud-test.conllu.gz"),
    "it_old": Source("it", "it_old-ud-dev.conllu.gz"),
    "dante": Source("it", FOLDER / "dante.csv", column="sentence"),
    "starter": Source("it", starter.PAIRS, column="non_canonical"),
    "en_pud": Source("en", "en_pud-ud-test.conllu.gz"),
    "english_verse": Source("en", FOLDER / "english_verse.csv", column="sentence"),
}


@dataclass(frozen=True)
class Label:
    slot: TargetSlot
    # The model also gave the target itself, so no other candidate can change its score.
    is_hit: bool
    candidate: str
    step: int
    # Its target has a treebank's analysis.
    is_given: bool = False


def measure(
    half: str, treebanks: Path, *, as_plain_text: bool, with_thesaurus: bool = True
) -> dict[str, dict[str, str]]:
    """The agreement of suggestions with one half of the labels, in all and by source."""
    graded = {}
    for name, source in SOURCES.items():
        if labels := read(name, half, treebanks, as_plain_text=as_plain_text):
            suggested = suggest(labels, source.language, with_thesaurus=with_thesaurus)
            graded[name] = list(zip(labels, suggested, strict=True))
    together = [each for of_source in graded.values() for each in of_source]
    return {name: agreement(each) for name, each in {"all": together, **graded}.items()}


def between_labellings() -> dict[str, dict[str, str]]:
    """How well labellings agree with each other, by the same measures."""
    rows = _table(FOLDER / "labels.csv")
    first_and_second = [
        (replace(_untagged_label(row), step=_steps(row)[0]), _steps(row)[1])
        for row in rows
        if len(_steps(row)) > 1
    ]
    other = {_name(row): int(row["step"]) for row in _table(FOLDER / "other_labels.csv")}
    label_and_other = [
        (_untagged_label(row), other[_name(row)]) for row in rows if _name(row) in other
    ]
    return {
        "same_instructions": agreement(first_and_second),
        "other_instructions": agreement(label_and_other),
    }


def _name(row: dict[str, str]) -> tuple[str, ...]:
    return tuple(row[key] for key in ("source", "sentence", "start", "end", "candidate"))


def _untagged_label(row: dict[str, str]) -> Label:
    """Its slot has only to tell targets apart."""
    sentence = f"{row['source']} {row['sentence']}"
    slot = TargetSlot(sentence, int(row["start"]), int(row["end"]), WordAnalysis("", "", ""))
    return _label(row, slot)


def suggest(labels: list[Label], language: str, *, with_thesaurus: bool) -> Iterator[int]:
    standing = wordnets.of_language(language)
    wordnet = standing.load() if standing.name else None
    relations = Relations(language, wordnet, with_thesaurus=with_thesaurus)
    placed = [(label.slot, label.candidate) for label in labels]
    nlp = upkeep.pipeline(language)
    readings = doubts.readings_of(nlp, [label.slot for label in labels if not label.is_given])
    for (slot, word), analysis in zip(placed, analyse(nlp, placed), strict=True):
        target, candidate = AnalysedWord.in_slot(slot), AnalysedWord(fold(word), analysis)
        yield compare(target, candidate, relations, readings.get(slot)).step


def read(source: str, half: str, treebanks: Path, *, as_plain_text: bool) -> list[Label]:
    """Targets have the tagger's analyses if `as_plain_text`, or if they have no treebank."""
    rows = [
        row
        for row in _table(FOLDER / "labels.csv")
        if (row["source"], row["half"]) == (source, half)
    ]
    wanted = {row["sentence"] for row in rows}
    nlp = upkeep.pipeline(SOURCES[source].language)
    sentences = {}
    for name, text, words in _sentences(SOURCES[source], treebanks):
        if name in wanted:
            if as_plain_text or not words:
                words = next(tagging.analyse(nlp, [text]))
            sentences[name] = text, words

    labels = []
    for row in rows:
        text, words = sentences[row["sentence"]]
        slot = _slot(text, words, int(row["start"]), int(row["end"]))
        labels.append(replace(_label(row, slot), is_given=words[0].is_given))
    return labels


def _label(row: dict[str, str], slot: TargetSlot) -> Label:
    return Label(slot, row["is_hit"] == "1", row["candidate"], median_low(_steps(row)))


def _steps(row: dict[str, str]) -> list[int]:
    return [int(step) for step in row["steps"].split()]


def _table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def _sentences(source: Source, treebanks: Path) -> Iterator[tuple[str, str, list[Word]]]:
    """Each one's id, text and gold analyses, of which a table has none."""
    if source.column:
        yield from ((row["id"], row[source.column], []) for row in _table(Path(source.file)))
        return
    treebank = gzip.decompress((treebanks / source.file).read_bytes()).decode()
    for sentence in conllu.read_sentences([treebank]):
        text = tidy(sentence.comments["text"])
        tokens = "\n".join(sentence.tokens.values())
        yield sentence.comments["sent_id"], text, conllu.locate_words(text, tokens)


def _slot(text: str, words: list[Word], start: int, end: int) -> TargetSlot:
    word = next(word for word in words if word.end > start)
    return TargetSlot(
        text, start, end, WordAnalysis(fold(word.lemma), word.category, word.morphology)
    )


def agreement(graded: Sequence[tuple[Label, int]]) -> dict[str, str]:
    """Compares each label with the step that was suggested for it."""
    pairs = [(label.step, suggested) for label, suggested in graded]
    of_misses = defaultdict(list)
    for label, suggested in graded:
        if not label.is_hit:
            of_misses[label.slot].append((label.step, suggested))
    # A score is the value of a target's highest step.
    scores = [
        (max(labelled for labelled, _ in own), max(suggested for _, suggested in own))
        for own in of_misses.values()
    ]
    changed = [labelled != suggested for labelled, suggested in scores]
    hits = {label.slot for label, _ in graded if label.is_hit}
    called_related = [labelled for labelled, suggested in pairs if suggested in RELATED]
    truly_related = [suggested for labelled, suggested in pairs if labelled in RELATED]
    return {
        "same_step": _share([labelled == suggested for labelled, suggested in pairs]),
        "related_precision": _share([step in RELATED for step in called_related]),
        "related_recall": _share([step in RELATED for step in truly_related]),
        "scores_changed_of_all_targets": _share(changed + [False] * len(hits)),
        "scores_changed_of_misses": _share(changed),
        "misses_scored_too_high": _share([suggested > labelled for labelled, suggested in scores]),
    }


def _share(outcomes: list[bool]) -> str:
    count, total = sum(outcomes), len(outcomes)
    return f"{count} of {total} ({count / total:.1%})" if total else "none"
