"""Suggestions' accuracy against treebanks and labelled candidates, and their time."""

import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from django.conf import settings

from annotation.models import Suggestion
from annotation.suggestions import evidence, steps
from benchmarks import suggestion_labels
from benchmarks.installation import Installation
from corpora.files import conllu, tables
from corpora.imports import commit
from corpora.models import SentenceSet
from corpora.text import fold, straighten, tidy
from predictions import runs
from predictions.models import Candidate
from semantics import upkeep, wordnets
from semantics.science.analysis import AFTER_AN_AUXILIARY, WordAnalysis
from studies import jobs, members

STARTER = settings.PACKAGE.parent / "workflows/starter/pairs.csv"
# A form that a treebank has once looks unambiguous there, whatever else it can be.
LEAST_OCCURRENCES = (1, 2, 5)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "treebanks", nargs="*", type=Path, help="CoNLL-U. With none, only the starter is timed."
    )
    parser.add_argument("--language", default="it")
    parser.add_argument("--model", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--wordnet", nargs="*", type=Path, default=[], help="WN-LMF files.")
    parser.add_argument("--sentences", type=int, default=100, help="How many of each treebank.")
    parser.add_argument(
        "--development",
        action="store_true",
        help="Use the half on which rules may be tuned, not the half that is held out.",
    )
    parser.add_argument(
        "--labelled",
        type=Path,
        metavar="FOLDER",
        help="Compare with the model-labelled candidates instead. FOLDER holds their treebanks.",
    )


def measure(options: Namespace) -> dict[str, Any]:
    chosen = {
        name: getattr(options, name) for name in ("language", "model", "sentences", "development")
    }
    with tempfile.TemporaryDirectory() as home, Installation(Path(home)) as site:
        site.command("migrate").check_returncode()
        files = [str(path.resolve()) for path in options.treebanks or [STARTER]]
        lexicons = [str(path.resolve()) for path in options.wordnet]
        if options.labelled:
            half = "development" if options.development else "held_out"
            return dict(site.call(against_labels, str(options.labelled.resolve()), lexicons, half))
        return dict(site.call(on_site, files, lexicons, chosen))


def add_wordnets(lexicons: list[str]) -> None:
    if lexicons:
        settings.WORDNETS = settings.HOME / "wordnets"
    for lexicon in lexicons:
        wordnets.add_file(Path(lexicon))


def against_labels(treebanks: str, lexicons: list[str], half: str) -> dict[str, Any]:
    add_wordnets(lexicons)
    return {
        "plain_text": suggestion_labels.measure(half, Path(treebanks), as_plain_text=True),
        "gold_targets": suggestion_labels.measure(half, Path(treebanks), as_plain_text=False),
        "plain_text_without_thesaurus": suggestion_labels.measure(
            half, Path(treebanks), as_plain_text=True, with_thesaurus=False
        ),
        "between_labellings": suggestion_labels.between_labellings(),
    }


def on_site(files: list[str], lexicons: list[str], chosen: dict[str, Any]) -> dict[str, Any]:
    add_wordnets(lexicons)
    # Neither side's time includes loading its model.
    one_file(STARTER, **chosen)
    return {Path(file).name: one_file(Path(file), **chosen) for file in files}


def one_file(
    file: Path, language: str, model: str, sentences: int, development: bool
) -> dict[str, Any]:
    study = members.create_study(None, file.name, language)
    text = "".join(tables.read_text(file.read_bytes(), language).lines())
    sample = text
    if is_treebank := conllu.is_conllu(text):
        half = text.strip().split("\n\n")[0 if development else 1 :: 2]
        sample = "\n\n".join(half[:: max(1, len(half) // sentences)][:sentences]) + "\n"
    made = commit.import_file(study, file.name, file.name.removesuffix(".gz"), sample.encode())
    jobs.drain()
    # With candidates alone the run is at its quickest, and the hardest to keep up with.
    runs.start_run(made, model, surprisal=False, context_cosines=False)
    run_s, suggestions_s = timed(jobs.Queue.PREDICTIONS), timed(jobs.Queue.GENERAL)
    suggested = Suggestion.objects.filter(target__sentence_set=made).count()
    return {
        "wordnet": wordnets.of_study(study).source or "none",
        "targets": made.targets.count(),
        "candidates": suggested,
        "run_s": round(run_s, 1),
        "suggestions_s": round(suggestions_s, 1),
        "times_the_run": round(suggestions_s / run_s, 2),
        "ms_a_candidate": round(1000 * suggestions_s / suggested, 2),
        **(accuracy(made, unambiguous(text)) if is_treebank else {}),
    }


def timed(queue: jobs.Queue) -> float:
    start = time.perf_counter()
    jobs.drain([queue])
    return time.perf_counter() - start


def unambiguous(treebank: str) -> dict[str, list[WordAnalysis]]:
    """The occurrences of each form that has one lemma, category and morphology throughout."""
    seen = defaultdict(list)
    for sentence in conllu.read_sentences([treebank]):
        tokens = "\n".join(sentence.tokens.values())
        text = tidy(conllu.spell(tokens))
        for word in conllu.locate_words(text, tokens):
            gold = WordAnalysis(fold(word.lemma), word.category, word.morphology)
            seen[fold(text[word.start : word.end])].append(gold)
    return {
        form: found
        for form, found in seen.items()
        if len({(each.lemma, evidence.of_word(each)) for each in found}) == 1
    }


def accuracy(made: SentenceSet, gold: dict[str, list[WordAnalysis]]) -> dict[str, Any]:
    """Beside plain spaCy: the whole sentence with the candidate in it, and its reading as it is."""
    nlp = upkeep.pipeline(made.study.language)
    slots = upkeep.slots(list(made.targets.values_list("pk", flat=True)))
    rows = Candidate.objects.filter(prediction__target__sentence_set=made, kind=Candidate.Kind.WORD)
    written = {
        (t, w): text for t, w, text in rows.values_list("prediction__target", "word", "text")
    }
    judged = [s for s in Suggestion.objects.filter(target__sentence_set=made) if s.word in gold]
    results = []
    for suggestion in judged:
        slot = slots[suggestion.target_id]
        right = steps.step(slot.analysis, gold[suggestion.word][0])
        word = written[suggestion.target_id, suggestion.word]
        doc = nlp(straighten(slot.text[: slot.start] + word + slot.text[slot.end :]))
        token = next(token for token in doc if token.idx + len(token) > slot.start)
        reading = WordAnalysis(fold(token.lemma_), token.pos_, str(token.morph))
        guesses = unrelated(suggestion, slot.analysis), steps.step(slot.analysis, reading)
        results.append((len(gold[suggestion.word]), *(guess == right for guess in guesses)))
    figures = {}
    for least in LEAST_OCCURRENCES:
        if kept := [result[1:] for result in results if result[0] >= least]:
            ours, plain = (round(fmean(column), 4) for column in zip(*kept, strict=True))
            figures[f"seen_{least}_or_more_times"] = {
                "candidates": len(kept),
                "accuracy": ours,
                "plain_spacy": plain,
            }
    return figures


def unrelated(suggestion: Suggestion, target: WordAnalysis) -> int:
    """The step without the words' relation or their place, which a list of forms lacks."""
    morphology = (suggestion.morphology or "").removesuffix(AFTER_AN_AUXILIARY)
    return steps.step(target, WordAnalysis(suggestion.lemma, suggestion.category, morphology))
