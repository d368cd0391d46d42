import csv

from benchmarks import suggestion_labels
from benchmarks.suggestion_labels import Label
from semantics.science.analysis import TargetSlot, WordAnalysis


def test_no_sentence_is_in_both_halves():
    with (suggestion_labels.FOLDER / "labels.csv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    halves = {(row["source"], row["sentence"], row["half"]) for row in rows}
    assert len(halves) == len({(source, sentence) for source, sentence, _ in halves}) > 200


def test_the_other_labelling_has_whole_targets_of_the_development_half_alone():
    def candidates(file, **wanted):
        rows = suggestion_labels._table(suggestion_labels.FOLDER / file)
        return {
            (row["source"], row["sentence"], row["start"], row["candidate"])
            for row in rows
            if wanted.items() <= row.items()
        }

    other = candidates("other_labels.csv")
    targets = {each[:3] for each in other}
    development = candidates("labels.csv", half="development")
    assert other == {each for each in development if each[:3] in targets}


def test_a_score_changes_only_with_the_highest_step_of_a_miss():
    def target(text, is_hit, *steps):
        slot = TargetSlot(text, 0, 1, WordAnalysis(text, "NOUN", ""))
        return [(Label(slot, is_hit, "word", labelled), suggested) for labelled, suggested in steps]

    graded = [
        *target("unchanged", False, (6, 6), (5, 2)),
        *target("too high", False, (3, 6), (1, 1)),
        *target("too low", False, (6, 3)),
        *target("hit", True, (2, 5)),
    ]
    assert suggestion_labels.agreement(graded) == {
        "same_step": "2 of 6 (33.3%)",
        "related_precision": "1 of 3 (33.3%)",
        "related_recall": "1 of 3 (33.3%)",
        "scores_changed_of_all_targets": "2 of 4 (50.0%)",
        "scores_changed_of_misses": "2 of 3 (66.7%)",
        "misses_scored_too_high": "1 of 3 (33.3%)",
    }
