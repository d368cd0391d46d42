"""Adjuncts and asides that keep a verb from its subject or object, in either language."""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.nodes import Node, comma, words
from corpora.reordering.phrases import Phrase
from studies.languages import ENGLISH

ENGLISH_SUBJECT_PRONOUNS = words("he she they")


@in_each_clause
def fronted_adjunct(clause: Clause) -> list[Rule]:
    """`In 1990, famine struck the Sahel` → `Famine struck the Sahel in 1990`."""
    if not clause.is_main or clause.sentence.is_question:
        return []
    is_command = clause.finite.has("Mood", "Imp")
    if clause.sentence.language == ENGLISH and not clause.subject and not is_command:
        # The parser has put the subject inside the adjunct.
        return []
    adjuncts = [phrase for phrase in clause.before if _is_adjunct(clause, phrase)]
    for adjunct in reversed(adjuncts):
        _put_at_end(clause_of(clause.sentence, clause.finite), adjunct)
    return [Rule.FRONTED_ADJUNCT] if adjuncts else []


@in_each_clause
def parenthetical(clause: Clause) -> list[Rule]:
    """`Anna, se può, cammina` → `Anna cammina, se può`.

    A connective goes to the front: `Il governo, quindi, vuole` → `Quindi, il governo vuole`.
    """
    sentence, subject = clause.sentence, clause.subject
    if not subject or not clause.is_main:
        return []
    asides = [
        phrase
        for phrase in clause.before[clause.before.index(subject) + 1 :]
        if clause.follows_comma(phrase) and clause.precedes_comma(phrase)
        if phrase.is_clause or phrase.is_adverb or _is_connective(clause, phrase)
        if phrase.relation != "acl"
    ]
    commas = {sentence.previous(aside.first) for aside in asides}
    commas |= {sentence.next(aside.last) for aside in asides}
    sentence.drop(*commas)
    for aside in asides:
        if aside.is_adverb or _is_connective(clause, aside):
            sentence.put_before(subject.first, [*aside.nodes, comma()])
        else:
            last = [clause.finite, *sentence.following(clause.finite)][-1]
            sentence.put_after(last, [comma(), *aside.nodes])
    return [Rule.PARENTHETICAL] if asides else []


@in_each_clause
def reporting_aside(clause: Clause) -> list[Rule]:
    """`Maria, spiegano, darà esempi` → `Maria darà esempi, spiegano`.

    English has it first: `The plan, he said, will fail` → `He said the plan will fail`.
    """
    sentence = clause.sentence
    if clause.last_verb.lemma not in clause.vocabulary.verbs_of_saying:
        return []
    earlier, later = sentence.leading_up_to(clause.finite), sentence.following(clause.finite)
    opening = next((node for node in reversed(earlier[1:]) if node.is_comma), None)
    closing = next((node for node in later if node.is_comma), None)
    if not opening or not closing or any(node.is_finite for node in earlier):
        return []
    aside = sentence.between(opening, closing)
    is_cut_short = any(node.partner for node in aside) or sum(node.is_finite for node in aside) > 1
    is_linked = aside[0].key in clause.vocabulary.relatives or aside[0].category == "SCONJ"
    resumed = sentence.following(closing)[:2]
    if is_cut_short or is_linked or not any(node.is_finite for node in resumed):
        return []
    sentence.drop(opening, closing)
    if sentence.language == ENGLISH:
        sentence.put_before(earlier[0], aside)
    else:
        sentence.put_after(later[-1], [comma(), *aside])
    return [Rule.PARENTHETICAL]


@in_each_clause
def postponed_object(clause: Clause) -> list[Rule]:
    """`She gave to the school a piano` → `She gave a piano to the school`."""
    if not clause.is_main or clause.is_copular or len(clause.after) < 2:
        return []
    first, second = clause.after[:2]
    is_object = second.is_nominal and second.relation == "obj" and not second.is_heavy
    # A lone preposition is a particle: `fill in a form`.
    is_complement = first.is_prepositional and len(first.nodes) > 1
    if not is_complement or not is_object or clause.follows_comma(second):
        return []
    clause.sentence.put_before(first.first, second.nodes)
    return [Rule.POSTPONED_OBJECT]


def _is_adjunct(clause: Clause, phrase: Phrase) -> bool:
    if phrase is clause.subject or phrase.is_adverb or _is_connective(clause, phrase):
        return False
    if phrase.is_nominal and not clause.subject:
        # It is more likely a subject that the parser has missed.
        return False
    holds_subject = any(
        node.relation == "nsubj" and node.head is phrase.head for node in phrase.nodes
    )
    if holds_subject and not phrase.has_finite_verb and not clause.subject:
        return False
    # Before the subject, its first word is enough to tell.
    before_subject = clause.before[: clause.before.index(clause.subject)] if clause.subject else []
    if phrase in before_subject and phrase.opener.category in ("ADP", "SCONJ"):
        return True
    return phrase.relation in ("obl", "advcl") and phrase.head.is_under(clause.head)


def _is_connective(clause: Clause, phrase: Phrase) -> bool:
    return len(phrase.nodes) <= 4 and phrase.last.key in clause.vocabulary.connective_nouns


def _put_at_end(clause: Clause, adjunct: Phrase) -> None:
    sentence = clause.sentence
    anchor = _place_for(clause, adjunct)
    resumed = [node for node in sentence.between(adjunct.last, clause.finite) if node.key == "then"]
    moves.put_back(clause, adjunct, anchor, adjunct.relation)
    if adjunct.first.key == "if":
        sentence.drop(*resumed[:1])
    if _is_aside(clause, adjunct, anchor):
        sentence.put_after(anchor, [comma()])
        if not sentence.next(adjunct.last).is_punctuation:
            sentence.put_after(adjunct.last, [comma()])
    if sentence.language == ENGLISH:
        _name_subject_first(clause, adjunct)


def _place_for(clause: Clause, adjunct: Phrase) -> Node:
    sentence = clause.sentence
    conjunction = sentence.next(clause.last_verb)
    if conjunction.category == "CCONJ" and sentence.next(conjunction).is_finite:
        # The two verbs share what follows: `wrote and published a book`.
        clause = clause_of(sentence, sentence.next(conjunction))
    if adjunct.is_clause and clause.after and not _reports_a_fact(clause, adjunct):
        # One clause cannot interrupt another as a short phrase can.
        return clause.after[-1].last
    return moves.adjunct_place(clause, passes_objects=sentence.language == ENGLISH)


def _reports_a_fact(clause: Clause, adjunct: Phrase) -> bool:
    """After `I saw that it was wrong`, `when he came` would date the wrong verb."""
    is_condition = adjunct.first.key in ("if", "se")
    return not is_condition and any(phrase.first.key in ("that", "che") for phrase in clause.after)


def _is_aside(clause: Clause, adjunct: Phrase, anchor: Node) -> bool:
    is_participial = adjunct.opener.is_verb
    follows_aside = any(
        phrase.last is anchor and moves.ends_in_aside(clause.sentence, phrase)
        for phrase in clause.after
    )
    interrupts = adjunct.is_clause and _reports_a_fact(clause, adjunct)
    has_opener = adjunct.first.key in clause.vocabulary.aside_openers
    return is_participial or follows_aside or interrupts or has_opener


def _name_subject_first(clause: Clause, adjunct: Phrase) -> None:
    """In `He sat down when John came`, `he` can no longer be John, so the two change places."""
    sentence, pronoun = clause.sentence, clause.subject
    finite = next((node for node in adjunct.nodes if node.is_finite), None)
    if not pronoun or not finite or pronoun.first.key not in ENGLISH_SUBJECT_PRONOUNS:
        return
    name = clause_of(sentence, finite).subject
    if not name or name.head.category == "PRON" or name.first not in adjunct.nodes:
        return
    if (name.number == "Plur") == (pronoun.first.key == "they"):
        after_name = sentence.next(name.last)
        sentence.put_before(pronoun.first, name.nodes)
        sentence.put_before(after_name, pronoun.nodes)
        name.head.head, pronoun.head.head = pronoun.head.head, name.head.head
