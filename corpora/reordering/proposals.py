"""What is offered for a sentence: its words in canonical order, as phrases that can be moved."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpora.reordering import english, italian
from corpora.reordering.codes import Rule
from corpora.reordering.italian.spelling import mend_elisions
from corpora.reordering.joining import join
from corpora.reordering.nodes import Node
from corpora.reordering.reading import read
from corpora.reordering.sentence import ParsedSentence
from corpora.reordering.tokens import Token
from corpora.reordering.writing import write
from studies.languages import ENGLISH, ITALIAN

# Each language's rules, in tiers from the most marked constructions to the least. A tier is tried
# only if none before it applied, so that a pair of variants differs in as little as it can.
TIERS = {ITALIAN: italian.TIERS, ENGLISH: english.TIERS}
LANGUAGES = tuple(TIERS)
# The rules' time grows faster than the sentence does.
MOST_TOKENS = 200


@dataclass(frozen=True)
class Proposal:
    # The original, where no rule applied.
    text: str
    # In order, each as it would stand inside a sentence.
    phrases: tuple[str, ...]
    # The closing punctuation, which stays last whatever is moved.
    ending: str
    rules: tuple[Rule, ...]


def propose(text: str, tokens: Sequence[Token], language: str) -> Proposal:
    sentence = read(text, tokens, language)
    rules = _reorder(sentence) if len(tokens) <= MOST_TOKENS else ()
    if rules:
        phrases, ending = write(sentence)
        proposed = join(phrases, ending, language)
        if proposed != text:
            return Proposal(proposed, phrases, ending, rules)
    return as_it_stands(text, tokens, language)


def as_it_stands(text: str, tokens: Sequence[Token], language: str) -> Proposal:
    """The original, in phrases."""
    phrases, ending = write(read(text, tokens, language))
    return Proposal(text, phrases, ending, rules=())


def _reorder(sentence: ParsedSentence) -> tuple[Rule, ...]:
    original_order = list(sentence.nodes)
    for tier in TIERS.get(sentence.language, ()):
        applied = [rule for reordering in tier for rule in reordering(sentence)]
        if applied:
            _keep_stop_last(sentence, original_order)
            if sentence.language == ITALIAN:
                mend_elisions(sentence, original_order)
            return tuple(dict.fromkeys(applied))
    return ()


def _keep_stop_last(sentence: ParsedSentence, original_order: list[Node]) -> None:
    """The full stop of `He wrote "Kim."` is the sentence's, though it moves with the title."""
    stops = [node for node in original_order[-2:] if node.form == "." and node in sentence.nodes]
    if stops and not sentence.nodes[-1].is_punctuation:
        sentence.put_after(sentence.nodes[-1], stops[-1:])
