"""Finding an Italian subject after its verb, where the parser often takes it for an object."""

import re

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of
from corpora.reordering.codes import Rule
from corpora.reordering.italian.conjugation import UNACCUSATIVES
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase
from corpora.reordering.sentence import ParsedSentence

INTRANSITIVES = UNACCUSATIVES | words(
    "partecipare corrispondere contribuire camminare regnare iniziare cominciare agire operare "
    "lavorare risiedere consistere ruotare influire spiccare dominare stare"
)
QUANTIFIER = re.compile(r"(?:molt|tant|poch?|tropp|parecchi?|alcun|divers|altr)(?:issim)?[oaie]")
NEGATIVE_WORDS = words("nessuno nessuna nessun niente nulla")


def subject_after(clause: Clause, *, has_object: bool = False) -> Phrase | None:
    """If the verb `has_object` elsewhere, any noun after it that agrees with it is its subject."""
    if is_existential(clause):
        return None
    nouns = [
        phrase
        for phrase in clause.after
        if phrase.is_nominal and _is_determined(phrase)
        if phrase.relation != "obl" or (has_object and phrase.head.category == "PROPN")
    ]
    agreeing = [phrase for phrase in nouns if clause.may_agree_with(phrase)]
    labelled = [phrase for phrase in agreeing if phrase.relation == "nsubj"]
    if labelled and not (has_object and clause.follows_comma(labelled[0])):
        return labelled[0]
    if clause.is_copular:
        # The first phrase is the predicate.
        predicate = next((phrase for phrase in clause.after if not phrase.is_adverb), None)
        agreeing = [
            phrase
            for phrase in agreeing
            if has_object or (phrase is not predicate and not phrase.opener.has("Definite", "Ind"))
        ]
    elif not has_object and not takes_no_object(clause):
        # Of two nouns the second is the subject: `ha preso la parola il ministro`.
        agreeing = [phrase for phrase in agreeing if phrase is not nouns[0]]
    if has_object and agreeing and agreeing[0] is clause.after[-1]:
        return agreeing[0]
    return next((phrase for phrase in agreeing if not clause.follows_comma(phrase)), None)


def restore_subject(
    sentence: ParsedSentence, finite: Node, *, has_object: bool = False, ends_clause: bool = False
) -> list[Rule]:
    """The subject `ends_clause` if the verb's complement is known to be elsewhere."""
    clause = clause_of(sentence, finite)
    subject = subject_after(clause, has_object=has_object)
    if not subject:
        return []
    subject = with_what_follows(clause, subject, ends_clause=ends_clause or clause.is_copular)
    moves.make_subject(clause, subject)
    if subject.opener.key in NEGATIVE_WORDS:
        # Before the verb, `nessuno` is negation enough.
        sentence.drop(*[node for node in clause.verbs if node.key == "non"])
    return [Rule.POSTVERBAL_SUBJECT]


def is_existential(clause: Clause) -> bool:
    """`c'è`, `ci sono` or `vi è`."""
    has_locative = any(node.key in ("c'", "ci", "ce", "vi", "v'") for node in clause.verbs)
    return has_locative and clause.is_copular


def has_si(clause: Clause) -> bool:
    return any(node.key in ("si", "s'", "se") for node in clause.verbs)


def with_what_follows(clause: Clause, subject: Phrase, *, ends_clause: bool) -> Phrase:
    """The parser often hangs the end of a long subject from the verb."""
    last = subject.last
    for phrase in clause.after[clause.after.index(subject) + 1 :]:
        is_apposition = phrase.is_nominal and clause.follows_comma(phrase)
        is_own_phrase = phrase.is_clause or phrase.first.key in clause.vocabulary.articles
        is_attached = ends_clause and not clause.follows_comma(phrase) and not is_own_phrase
        if not is_apposition and not is_attached:
            break
        last = phrase.last
    return Phrase(clause.sentence.span(subject.first, last), subject.head)


def _is_determined(phrase: Phrase) -> bool:
    """A bare noun is seldom at home before the verb: `nascono idee`."""
    is_undetermined = phrase.opener.category in ("NOUN", "ADJ") and phrase.head.category == "NOUN"
    is_bare = is_undetermined and (len(phrase.nodes) < 4 or phrase.number != "Plur")
    is_clitic = phrase.head.has("Clitic", "Yes")
    return not is_clitic and (not is_bare or bool(QUANTIFIER.fullmatch(phrase.opener.key)))


def takes_no_object(clause: Clause) -> bool:
    is_passive = clause.finite.lemma in ("essere", "venire") and clause.last_verb.is_participle
    is_becoming = clause.last_verb.lemma in ("diventare", "divenire", "restare", "rimanere")
    if is_becoming:
        return bool(clause.after) and clause.after[0].head.category == "ADJ"
    # In `si riesce a capire l'universo` the noun is the infinitive's object.
    has_link = any(node.category == "ADP" or node.is_participle for node in clause.verbs)
    has_own_si = has_si(clause) and not (has_link and clause.last_verb.is_infinitive)
    is_reflexive = clause.last_verb.key.endswith("rsi")
    return is_passive or has_own_si or is_reflexive or clause.last_verb.lemma in INTRANSITIVES
