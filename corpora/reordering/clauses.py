"""A finite verb with the phrases before and after it, which is what most rules look at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from corpora.reordering.codes import Rule
from corpora.reordering.nodes import Node
from corpora.reordering.phrases import Phrase, divide
from corpora.reordering.sentence import ParsedSentence
from corpora.reordering.vocabulary import VOCABULARIES, Vocabulary

# It rearranges the sentence and says what it did, or leaves it alone and gives an empty list.
Reordering = Callable[[ParsedSentence], list[Rule]]


@dataclass
class Clause:
    """As the sentence stood when it was found: after a move, `clause_of` finds it afresh."""

    sentence: ParsedSentence
    finite: Node
    # From negation and clitics to the last verb of the chain: `non lo può mai trovare`.
    verbs: list[Node]
    # The node that the tree hangs the clause from.
    head: Node
    # The conjunction or relative pronoun that opens it.
    linker: Node | None
    before: list[Phrase]
    after: list[Phrase]

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARIES[self.sentence.language]

    @property
    def last_verb(self) -> Node:
        return self.verbs[-1]

    @property
    def is_copular(self) -> bool:
        return self.last_verb.lemma == self.vocabulary.copula

    @property
    def is_main(self) -> bool:
        if self.linker and self.linker.category != "CCONJ":
            return False
        below_root = [self.head, *self.head.ancestors()][:-1]
        if all(node.relation in ("conj", "parataxis") for node in below_root):
            return True
        # The parser may have hung the only verb from a noun.
        around = [*self.sentence.leading_up_to(self.finite), *self.sentence.following(self.finite)]
        return not any(node.is_finite for node in around)

    @property
    def is_relative(self) -> bool:
        if not self.linker or self.linker.category == "SCONJ":
            return False
        return self.linker.key in self.vocabulary.relatives

    @property
    def subject(self) -> Phrase | None:
        """The phrase before the verb that the tree calls its subject."""
        subjects = [phrase for phrase in self.before if phrase.relation in ("nsubj", "csubj")]
        return subjects[-1] if subjects else None

    @property
    def has_noun_before(self) -> bool:
        return self.subject is not None or any(phrase.is_nominal for phrase in self.before)

    def follows_comma(self, phrase: Phrase) -> bool:
        return self.sentence.previous(phrase.first).is_comma

    def precedes_comma(self, phrase: Phrase) -> bool:
        return self.sentence.next(phrase.last).is_comma

    def may_agree_with(self, phrase: Phrase) -> bool:
        """Whether the phrase's person and number allow it to be the subject."""
        person = phrase.head.features.get("Person", "3")
        if self.finite.features.get("Person", person) != person:
            return False
        numbers = {phrase.number, phrase.feature("Number")}
        return None in numbers or self.finite.features.get("Number") in {None, *numbers}


def in_each_clause(rule: Callable[[Clause], list[Rule]]) -> Reordering:
    @wraps(rule)
    def reorder(sentence: ParsedSentence) -> list[Rule]:
        applied = []
        for finite in [node for node in sentence.nodes if node.is_finite]:
            # An earlier cleft may have taken it away.
            if finite in sentence.nodes:
                applied += rule(clause_of(sentence, finite))
        return applied

    return reorder


def clause_of(sentence: ParsedSentence, finite: Node) -> Clause:
    verbs = sentence.span(_start_of_verbs(sentence, finite), _end_of_verbs(sentence, finite))
    head = finite.head if finite.head and finite.relation in ("aux", "cop") else finite
    linker, before = _phrases_before(sentence, verbs[0], head)
    after = _phrases_after(sentence, verbs[-1], head)
    return Clause(sentence, finite, verbs, head, linker, before, after)


def _start_of_verbs(sentence: ParsedSentence, finite: Node) -> Node:
    preverbal = VOCABULARIES[sentence.language].preverbal
    first = finite
    while (previous := sentence.previous(first)).key in preverbal and not previous.is_finite:
        # Italian `se` is also `if`.
        if previous.key == "se" and not _is_reflexive_se(sentence, previous):
            break
        first = previous
    return first


def _is_reflexive_se(sentence: ParsedSentence, se: Node) -> bool:
    """It comes before another clitic, and never with `avere`: `se l'è presa`, `se ne va`."""
    clitic = sentence.next(se)
    verb = sentence.next(clitic)
    if clitic.key in ("ne", "n'"):
        return True
    is_object = clitic.key in ("lo", "la", "li", "le", "l'")
    return is_object and (se.category != "SCONJ" or verb.lemma == "essere")


def _end_of_verbs(sentence: ParsedSentence, first: Node) -> Node:
    """The last verb of a chain such as `has never wanted to leave`."""
    markers = VOCABULARIES[sentence.language].infinitive_markers
    last = first
    for node in sentence.following(first):
        if node.is_verb and not node.is_finite:
            follows_verb = sentence.previous(node) is last
            is_complement = node.relation == "xcomp" or (node.is_infinitive and follows_verb)
            if last.category != "AUX" and not is_complement:
                break
            last = node
        elif node.category not in ("ADV", "PART") and node.key not in markers:
            break
    return last


def _phrases_before(
    sentence: ParsedSentence, first_verb: Node, head: Node
) -> tuple[Node | None, list[Phrase]]:
    stretch = sentence.leading_up_to(first_verb)
    own: list[Phrase] = []
    for phrase in reversed(divide(sentence, stretch, head)):
        if _is_linker(sentence, phrase):
            return phrase.last, own
        if phrase.is_clause and phrase.has_finite_verb and not phrase.head.is_under(head):
            if own:
                return None, own
            return _end_of_other_clause(sentence, phrase, head)
        if phrase.first.category == "CCONJ" and phrase.first.key != "sia":
            return phrase.first, [*divide(sentence, phrase.nodes[1:], head), *own]
        own.insert(0, phrase)
    return None, own


def _is_linker(sentence: ParsedSentence, phrase: Phrase) -> bool:
    relatives = VOCABULARIES[sentence.language].relatives
    is_relative = phrase.last.key in relatives and phrase.last.features.get("PronType") != "Dem"
    is_conjunction = phrase.last.category in ("CCONJ", "SCONJ")
    is_connective = phrase.last.key in VOCABULARIES[sentence.language].connectives
    return len(phrase.nodes) <= 3 and (is_relative or is_conjunction) and not is_connective


def _end_of_other_clause(
    sentence: ParsedSentence, other: Phrase, head: Node
) -> tuple[Node | None, list[Phrase]]:
    """The parser often gives a clause's first phrase to the clause before it."""
    for at in reversed(range(len(other.nodes))):
        node = other.nodes[at]
        if node.is_finite:
            break
        if node.is_comma or node.category in ("CCONJ", "SCONJ"):
            linker = None if node.is_comma else node
            return linker, divide(sentence, other.nodes[at + 1 :], head)
    return None, []


def _phrases_after(sentence: ParsedSentence, last_verb: Node, head: Node) -> list[Phrase]:
    own = []
    for phrase in divide(sentence, sentence.following(last_verb), head):
        is_beside = phrase.relation in ("conj", "parataxis") or not phrase.head.is_under(head)
        is_another_clause = phrase.is_clause and phrase.has_finite_verb and is_beside
        if is_another_clause or (phrase.head.category == "CCONJ" and len(phrase.nodes) == 1):
            break
        own.append(phrase)
    return own
