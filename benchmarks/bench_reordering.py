"""How many drafts in canonical order need no edit, by model-labelled verdicts on held-out ones."""

import csv
import hashlib
import re
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from django.conf import settings

from benchmarks import reordering_samples as samples
from benchmarks.reordering_samples import Sample
from corpora.nlp import pipelines
from corpora.reordering.proposals import Proposal, propose
from corpora.reordering.tokens import Token, parse
from corpora.text import fold
from workflows import starter

LABELS = Path(__file__).with_name("reordering_labels.csv")
NO_EDIT = "no edit"
TREEBANK = "treebank"
PIPELINES = {"it": "it_core_news_md", "en": "en_core_web_sm"}
UNMARKED_SAMPLE_SIZE = 100
Parser = Callable[[str], list[Token]]


@dataclass(frozen=True)
class Drafted:
    sample: Sample
    # `treebank`, or the pipeline's name.
    tree: str
    proposal: Proposal

    @property
    def key(self) -> tuple[str, str, str]:
        """A verdict holds for as long as the draft's digest is the same, whatever the tree."""
        digest = hashlib.sha256(self.proposal.text.encode()).hexdigest()[:12]
        return self.sample.treebank, self.sample.id, digest


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="It holds MarkIT, English EWT and English PUD.")
    parser.add_argument(
        "--draw",
        choices=("first", "second"),
        default="second",
        help="The rules were improved on the first, so only the second is held out.",
    )
    for language, name in PIPELINES.items():
        parser.add_argument(f"--pipeline-{language}", default=name, metavar="NAME")
    parser.add_argument(
        "--show", action="store_true", help="Print each draft that has no verdict, to judge it."
    )


def measure(options: Namespace) -> dict[str, Any]:
    labels = read_labels()
    verdicts = {(row["treebank"], row["sentence"], row["digest"]): row["verdict"] for row in labels}
    italian = samples.italian(options.folder, held_out=True)
    english = samples.english(options.folder, held_out=True)
    figures = {}
    for language, held_out, drawn in (
        ("it", italian, samples.draw_italian(italian, options.draw)),
        ("en", english, samples.draw_english(english, options.draw)),
    ):
        pipeline = getattr(options, f"pipeline_{language}")
        parser = load_parser(pipeline)
        unmarked = [sample for sample in held_out if sample.construction == samples.UNMARKED]
        for tree in (TREEBANK, pipeline):
            drafts, ms_a_sentence = draft_all(drawn, language, tree, parser)
            controls, _ = draft_all(unmarked[:UNMARKED_SAMPLE_SIZE], language, tree, parser)
            figures[f"{language}, {tree}"] = {
                **tally(drafts, verdicts),
                **when_judged(drawn, tree, labels),
                "unmarked_left_alone": share([not each.proposal.rules for each in controls]),
                "rules_ms_a_sentence": ms_a_sentence,
            }
            if options.show:
                show([draft for draft in drafts if draft.key not in verdicts])
    return {**figures, "the paper's pairs": against_the_paper(load_parser(options.pipeline_it))}


def read_labels() -> list[dict[str, str]]:
    with LABELS.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load_parser(pipeline: str) -> Parser:
    nlp = pipelines.load(pipeline, settings.DOWNLOADS, parser=True)
    return lambda text: parse(text, nlp)


def draft_all(
    drawn: list[Sample], language: str, tree: str, parser: Parser
) -> tuple[list[Drafted], float]:
    trees = [sample.tokens if tree == TREEBANK else parser(sample.text) for sample in drawn]
    start = time.process_time()
    drafts = [
        Drafted(sample, tree, propose(sample.text, tokens, language))
        for sample, tokens in zip(drawn, trees, strict=True)
    ]
    return drafts, round(1000 * (time.process_time() - start) / len(drawn), 1)


def tally(drafts: list[Drafted], verdicts: dict[tuple[str, str, str], str]) -> dict[str, Any]:
    """A draft that has changed since it was judged counts as needing an edit."""
    return {
        **shares([(draft.sample, verdicts.get(draft.key) == NO_EDIT) for draft in drafts]),
        "no_rule_applied": sum(not draft.proposal.rules for draft in drafts),
        "changed_since_judged": [draft.sample.id for draft in drafts if draft.key not in verdicts],
    }


def when_judged(drawn: list[Sample], tree: str, labels: list[dict[str, str]]) -> dict[str, Any]:
    """The verdicts on the drafts of that time, if every one from this tree was judged."""
    verdicts = {
        (row["treebank"], row["sentence"]): row["verdict"] for row in labels if row["tree"] == tree
    }
    found = [(sample, verdicts.get((sample.treebank, sample.id))) for sample in drawn]
    if not all(verdict for _, verdict in found):
        return {}
    return {"when_judged": shares([(sample, verdict == NO_EDIT) for sample, verdict in found])}


def shares(outcomes: list[tuple[Sample, bool]]) -> dict[str, Any]:
    by_construction = defaultdict(list)
    for sample, needs_no_edit in outcomes:
        by_construction[sample.construction].append(needs_no_edit)
    return {
        "need_no_edit": share([needs_no_edit for _, needs_no_edit in outcomes]),
        "by_construction": {name: share(each) for name, each in sorted(by_construction.items())},
    }


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def show(drafts: list[Drafted]) -> None:
    """With the start of its row in the file of verdicts."""
    for draft in drafts:
        treebank, sentence, digest = draft.key
        print(f"{treebank},{sentence},{draft.tree},{digest},")
        print(f"  {draft.sample.text}\n  {draft.proposal.text}")


def against_the_paper(parser: Parser) -> dict[str, Any]:
    with starter.PAIRS.open(encoding="utf-8", newline="") as file:
        pairs = list(csv.DictReader(file))
    originals = [pair["non_canonical"] for pair in pairs]
    canonicals = [pair["canonical"] for pair in pairs]
    drafts = [propose(text, parser(text), "it").text for text in originals]
    return {"drafts": nearness(drafts, canonicals), "left_as_is": nearness(originals, canonicals)}


def nearness(texts: list[str], canonicals: list[str]) -> dict[str, Any]:
    pairs = list(zip(texts, canonicals, strict=True))
    return {
        "exact": share([text == canonical for text, canonical in pairs]),
        "word_order_distance": round(fmean(order_distance(*pair) for pair in pairs), 3),
    }


def order_distance(text: str, other: str) -> float:
    """Kendall's: of the pairs of words that both have, the share that are the other way round."""
    others = numbered_words(other)
    places = [others.index(word) for word in numbered_words(text) if word in others]
    return fmean(first > second for first, second in combinations(places, 2))


def numbered_words(text: str) -> list[tuple[str, int]]:
    """A repeated word is matched by its turn: the second `di` with the second `di`."""
    words = re.findall(r"\w+", fold(text))
    return [(word, words[:at].count(word)) for at, word in enumerate(words)]
