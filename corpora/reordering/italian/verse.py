"""The parts of a verb or of a noun phrase, which Italian verse separates and inverts."""

from corpora.reordering.clauses import Clause, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.italian import subjects
from corpora.reordering.nodes import words
from corpora.reordering.phrases import as_phrase
from corpora.reordering.sentence import ParsedSentence

MODALS = words("potere dovere volere solere sapere")


@in_each_clause
def split_verb(clause: Clause) -> list[Rule]:
    """`Gli hanno il cor tolto` → `Gli hanno tolto il cor`."""
    sentence, participle = clause.sentence, clause.head
    if clause.finite.lemma != "avere" or participle not in sentence.following(clause.finite):
        return []
    between = sentence.between(clause.finite, participle)
    has_object = any(node.head is participle and node.relation == "obj" for node in between)
    if not participle.is_participle or not has_object:
        return []
    sentence.put_after(clause.finite, [participle])
    return [Rule.SPLIT_VERB]


@in_each_clause
def fronted_infinitive(clause: Clause) -> list[Rule]:
    """`Riprendere può l'anima` → `L'anima può riprendere`, and `Detto ho` → `Ho detto`."""
    sentence, finite = clause.sentence, clause.finite
    verb = sentence.previous(clause.verbs[0])
    follows_modal = verb.is_infinitive and finite.lemma in MODALS
    follows_auxiliary = verb.is_participle and finite.lemma == "avere" and finite.head is verb
    has_own_verb = sentence.next(finite).is_verb
    if has_own_verb or not (follows_modal or follows_auxiliary):
        return []
    if sentence.previous(verb).category in ("ADP", "DET"):
        return []
    sentence.put_after(finite, [verb])
    if clause.has_noun_before:
        return [Rule.SPLIT_VERB]
    return [Rule.SPLIT_VERB, *subjects.restore_subject(sentence, finite)]


def fronted_modifier(sentence: ParsedSentence) -> list[Rule]:
    """`Del mare il rumore` → `Il rumore del mare`, and `a me data` → `data a me`."""
    applied = []
    for noun in list(sentence.nodes):
        head = noun.head
        if not head or noun.relation not in ("nmod", "obl") or sentence.dependents(head, "cop"):
            continue
        is_attribute = head.relation in ("acl", "amod") and not sentence.dependents(head, "aux")
        if head.is_finite or not (head.category == "NOUN" or is_attribute):
            continue
        modifier = as_phrase([node for node in sentence.nodes if node.is_under(noun)])
        if (
            not modifier
            or not modifier.is_prepositional
            or head not in sentence.following(modifier.last)
        ):
            continue
        if all(node.category in ("DET", "ADJ") for node in sentence.between(modifier.last, head)):
            following = sentence.next(head)
            has_adjective = following.head is head and following.relation == "amod"
            sentence.put_after(following if has_adjective else head, modifier.nodes)
            applied.append(Rule.FRONTED_MODIFIER)
    return applied
