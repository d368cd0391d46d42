"""What a person starts from to write a missing variant: a draft, or else the original."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from corpora.designs import CANONICAL, NON_CANONICAL, Design
from corpora.desk import parsing
from corpora.desk.phrases import PhrasedText, phrased
from corpora.files import conllu
from corpora.models import Item, Sentence, SentenceSet
from corpora.reordering.codes import Rule
from corpora.reordering.proposals import LANGUAGES, as_it_stands, propose
from corpora.reordering.tokens import Token
from corpora.text import spaced_like, tidy, without_spaces

FROM_TREEBANK = "Drafted from your file's tree."
FROM_PARSER = "Drafted from the parser's tree."
ONLY_CANONICAL = "Only canonical variants are drafted, so this is the original."
NO_RULES = "There are no rules for {language}, so this is the original."
NO_PARSER = "The file gave no tree and the study has no parser, so this is the original."
NO_RULE_APPLIES = "No rule applies to this sentence, so this is the original."
PARSING = "The parser is working on a draft. Meanwhile this is the original."
NO_WORKER = "A draft needs the parser, and no worker is running. Meanwhile this is the original."
PARSER_STOPPED = "The parser stopped, so this is the original. {error}"

# The desk lists the same items again after each key, and these take most of that time.
_propose = lru_cache(maxsize=100)(propose)
_as_it_stands = lru_cache(maxsize=100)(as_it_stands)


@dataclass
class Start:
    """For one item and the variant that is to be written."""

    item: Item
    variant: str
    # The item's other sentences. The first is the original, which the new one is written from.
    siblings: list[Sentence]
    original: PhrasedText
    # None if no rule applied.
    draft: PhrasedText | None = None
    rules: Sequence[Rule] = ()
    # What found its tree, or "" if that was a treebank or nothing.
    parser: str = ""
    # For people: where the draft comes from, or why there is none.
    explanation: str = ""
    is_parsing: bool = False


def starts(sentence_set: SentenceSet, items: Sequence[Item], variant: str) -> list[Start]:
    """Asks a worker to parse the originals that have no tree."""
    siblings = _siblings(sentence_set.design, items, variant)
    # One may have been removed since it was listed.
    found = [_start_from(item, variant, siblings[item.pk]) for item in items if siblings[item.pk]]
    unparsed = [start for start in found if _needs_parsing(start.siblings[0])]
    if unparsed and sentence_set.study.pipeline:
        status = parsing.request(sentence_set, [start.siblings[0].pk for start in unparsed])
        for start in unparsed:
            start.is_parsing = status.is_active or status.is_done
            if not _may_have_draft(variant, sentence_set.study.language):
                continue
            if start.is_parsing:
                start.explanation = NO_WORKER if status.no_worker else PARSING
            else:
                start.explanation = PARSER_STOPPED.format(error=status.error).strip()
    return found


def start_of(item: Item, variant: str) -> Start | None:
    """With the trees that there are. None if the item has no other sentence."""
    siblings = _siblings(item.sentence_set.design, [item], variant)[item.pk]
    return _start_from(item, variant, siblings) if siblings else None


def _start_from(item: Item, variant: str, siblings: list[Sentence]) -> Start:
    study, original = item.sentence_set.study, siblings[0]
    tree, parser = _tree_of(original)
    unchanged = _as_it_stands(original.text, tree, study.language)
    start = Start(item, variant, siblings, phrased(original.text, unchanged.phrases))
    if variant != CANONICAL:
        start.explanation = ONLY_CANONICAL
    elif study.language not in LANGUAGES:
        start.explanation = NO_RULES.format(language=study.profile.name)
    elif not tree:
        start.explanation = NO_PARSER
    else:
        proposal = _propose(original.text, tree, study.language)
        if proposal.rules and without_spaces(proposal.text) != without_spaces(original.text):
            # A model reads spaces too, so the two variants must not differ in them.
            text = spaced_like(tidy(proposal.text), original.text, study.language)
            start.draft = phrased(text, proposal.phrases)
            start.rules, start.parser = proposal.rules, parser
            start.explanation = FROM_PARSER if parser else FROM_TREEBANK
        else:
            start.explanation = NO_RULE_APPLIES
    return start


def _may_have_draft(variant: str, language: str) -> bool:
    return variant == CANONICAL and language in LANGUAGES


def _siblings(design: Design, items: Sequence[Item], variant: str) -> dict[int, list[Sentence]]:
    """Each item's sentences in the other variants, by its id, with the original first."""
    preferred = NON_CANONICAL if variant == CANONICAL else design.baseline
    places = {name: place for place, name in enumerate(design.variants)} | {preferred: -1}
    current = Sentence.objects.filter(item__in=[item.pk for item in items], retired_at=None)
    rows = current.exclude(variant=variant).select_related("tree", "parse")
    by_item = defaultdict(list)
    for sentence in sorted(rows, key=lambda each: places.get(each.variant, len(places))):
        by_item[sentence.item_id].append(sentence)
    return by_item


def _needs_parsing(sentence: Sentence) -> bool:
    return not (hasattr(sentence, "tree") or hasattr(sentence, "parse"))


def _tree_of(sentence: Sentence) -> tuple[tuple[Token, ...], str]:
    """With the name of its parser, unless it is a treebank's."""
    if hasattr(sentence, "tree"):
        return tuple(conllu.locate_tree(sentence.text, sentence.tree.conllu)), ""
    if hasattr(sentence, "parse"):
        return tuple(Token(*fields) for fields in sentence.parse.tokens), sentence.parse.parser
    return (), ""
