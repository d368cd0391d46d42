"""The moves that rules are made of. Each mends the commas around what it moves."""

from corpora.reordering.clauses import Clause
from corpora.reordering.nodes import DASHES, Node, comma
from corpora.reordering.phrases import Phrase, as_phrase
from corpora.reordering.sentence import ParsedSentence
from corpora.reordering.vocabulary import VOCABULARIES


def make_subject(clause: Clause, subject: Phrase) -> None:
    """Puts a phrase from after the verb before it."""
    sentence = clause.sentence
    sentence.drop_if_comma(sentence.previous(subject.first))
    sentence.put_before(clause.verbs[0], subject.nodes)
    sentence.attach(subject.nodes, clause.head, "nsubj")
    close_aside(sentence, subject)


def put_back(clause: Clause, phrase: Phrase, anchor: Node, relation: str) -> None:
    """Puts a phrase from before the verb after `anchor`."""
    sentence = clause.sentence
    opens_sentence = phrase.first is sentence.nodes[0]
    is_set_off_by_dash = opens_sentence and sentence.next(phrase.last).form in DASHES
    if clause.precedes_comma(phrase) or is_set_off_by_dash:
        sentence.drop(sentence.next(phrase.last))
        # A subject is not left with a comma between it and its verb.
        previous = sentence.previous(phrase.first)
        nouns = [
            other for other in clause.before if other.is_nominal and other.relation != "vocative"
        ]
        if previous.is_comma and any(noun.last is sentence.previous(previous) for noun in nouns):
            sentence.drop(previous)
    if phrase.last.partner:
        # American usage has the comma inside the quotation mark.
        sentence.drop_if_comma(sentence.previous(phrase.last))
        phrase.nodes = [node for node in phrase.nodes if node in sentence.nodes]
    sentence.put_after(anchor, phrase.nodes)
    sentence.attach(phrase.nodes, clause.head, relation)
    close_aside(sentence, phrase)


def object_place(clause: Clause, verb: Node | None = None) -> Node:
    """The word that an object comes after: the verb, or a short adverb that follows it."""
    anchor = verb or clause.last_verb
    while True:
        following = clause.sentence.next(anchor)
        is_verbs_adverb = following.key in clause.vocabulary.verb_adverbs
        # Not so the `più` of `più tardi`, or of `più di un anno`.
        after_it = clause.sentence.next(following)
        is_degree = after_it.category in ("ADJ", "ADV") or after_it.key == "di"
        if not is_verbs_adverb or is_degree:
            return anchor
        anchor = following


def adjunct_place(clause: Clause, *, passes_objects: bool) -> Node:
    """The word that an adjunct comes after: the last before a comma or another finite clause.

    In Italian an adjunct may stand before a long object. In English it `passes_objects`.
    """
    anchor = clause.last_verb
    needs_predicate = clause.is_copular
    for phrase in clause.after:
        is_object = phrase.is_nominal or phrase.relation == "xcomp"
        must_pass = needs_predicate or (
            passes_objects and is_object and not clause.follows_comma(phrase)
        )
        is_apart = clause.follows_comma(phrase) or phrase.is_heavy or phrase.relation == "advcl"
        if is_apart and not must_pass:
            # A bare word makes one predicate with its verb: `avere bisogno`.
            is_bare = anchor is clause.last_verb and phrase.first.category in ("NOUN", "ADJ")
            is_bare |= phrase.first.key.endswith("mente")
            return phrase.first if is_bare and not clause.follows_comma(phrase) else anchor
        commas = [node for node in phrase.nodes if node.is_comma]
        if phrase.is_clause and commas:
            return clause.sentence.previous(commas[0])
        anchor = phrase.last
        needs_predicate = needs_predicate and phrase.is_adverb
    return anchor


def close_aside(sentence: ParsedSentence, phrase: Phrase) -> None:
    """`Svevo, a novelist` needs a second comma once words follow it."""
    if ends_in_aside(sentence, phrase) and not sentence.next(phrase.last).is_punctuation:
        sentence.put_after(phrase.last, [comma()])


def ends_in_aside(sentence: ParsedSentence, phrase: Phrase) -> bool:
    relatives = VOCABULARIES[sentence.language].relatives
    for at, node in enumerate(phrase.nodes):
        rest = as_phrase(phrase.nodes[at:]) if node.is_comma else None
        if rest and not _is_enclosed(phrase.nodes[at:]):
            is_relative = any(word.key in relatives for word in rest.nodes[:2])
            if is_relative or rest.relation not in ("conj", "amod"):
                return True
    return False


def _is_enclosed(rest: list[Node]) -> bool:
    return any(node.partner and node.partner not in rest for node in rest)
