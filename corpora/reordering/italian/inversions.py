"""Italian subjects after their verb, and objects and predicates before it."""

import re

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.italian import subjects
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase, as_phrase
from corpora.reordering.sentence import ParsedSentence

# With these verbs the subject is at home after the verb: `mi piace il mare`.
SUBJECT_LAST_VERBS = words("piacere bastare servire occorrere mancare bisognare volere")
ADJECTIVE_ENDING = re.compile(r"(?:ic[oai]|iche|iv[oaie]|os[oaie]|[ae]nt[ei]|[ia]l[ei])$")
INTERROGATIVES = words("cosa che chi qual quale quali quanto quanti quanta quante come dove")


@in_each_clause
def postverbal_subject(clause: Clause) -> list[Rule]:
    """`Al progetto partecipano cinque istituti` → `Cinque istituti partecipano al progetto`."""
    if not clause.is_main or clause.has_noun_before or _is_asked(clause):
        return []
    if clause.last_verb.lemma in SUBJECT_LAST_VERBS:
        return []
    applied = subjects.restore_subject(clause.sentence, clause.finite)
    return applied + _put_back_complements(clause) if applied else []


@in_each_clause
def fronted_object(clause: Clause) -> list[Rule]:
    """`Lei sola il sognatore educherebbe` → `Il sognatore educherebbe lei sola`."""
    fronted = _fronted_object(clause)
    if not fronted or _is_asked(clause):
        return []
    applied = [Rule.FRONTED_COMPLEMENT]
    if not any(phrase.is_nominal and phrase is not fronted for phrase in clause.before):
        applied += subjects.restore_subject(clause.sentence, clause.finite, has_object=True)
    clause = clause_of(clause.sentence, clause.finite)
    moves.put_back(clause, fronted, moves.object_place(clause), "obj")
    return applied


@in_each_clause
def fronted_predicate(clause: Clause) -> list[Rule]:
    """`Legate alla storia sono le leggi` → `Le leggi sono legate alla storia`."""
    sentence = clause.sentence
    if not clause.is_copular or not clause.is_main or subjects.is_existential(clause):
        return []
    start = next((phrase for phrase in clause.before if _is_predicate(clause, phrase)), None)
    subject = next((phrase for phrase in clause.after if not phrase.is_adverb), None)
    if not start or not subject or not subject.is_nominal or _is_asked(clause):
        return []
    predicate = as_phrase(sentence.span(start.first, clause.before[-1].last))
    if not predicate or predicate.is_heavy:
        return []
    subject = subjects.with_what_follows(clause, subject, ends_clause=True)
    anchor = sentence.previous(subject.first)
    moves.make_subject(clause, subject)
    moves.put_back(clause, predicate, clause.last_verb if anchor.is_comma else anchor, "xcomp")
    return [Rule.FRONTED_PREDICATE]


def verbless_predicate(sentence: ParsedSentence) -> list[Rule]:
    """`Buono invece il resto` → `Il resto è invece buono`."""
    if not sentence.nodes or sentence.nodes[0].is_punctuation:
        return []
    nodes = [sentence.nodes[0], *sentence.following(sentence.nodes[0])]
    adjective = next((node for node in nodes if node.category != "ADV"), nodes[0])
    article = next((node for node in nodes if _opens_subject(sentence, node)), None)
    if not _is_adjective(adjective) or not article or article is adjective:
        return []
    predicate = as_phrase(nodes[: nodes.index(article)])
    subject = as_phrase(nodes[nodes.index(article) :])
    if not predicate or not subject or predicate.is_heavy or _has_main_verb(sentence, nodes):
        return []
    form = "sono" if subject.feature("Number") == "Plur" else "è"
    copula = Node(form, "essere", "AUX", relation="cop", head=adjective)
    connectives = [node for node in predicate.nodes if node.key in ("invece", "inoltre", "però")]
    sentence.drop_if_comma(sentence.previous(article))
    sentence.put_before(predicate.first, [*subject.nodes, copula])
    sentence.put_after(copula, connectives)
    moves.close_aside(sentence, subject)
    return [Rule.FRONTED_PREDICATE]


def _is_adjective(node: Node) -> bool:
    """With no verb in sight, the tagger takes an opening adjective for one."""
    has_ending = node.is_verb and not node.is_finite and ADJECTIVE_ENDING.search(node.key)
    return node.category == "ADJ" or bool(has_ending or subjects.QUANTIFIER.fullmatch(node.key))


def _opens_subject(sentence: ParsedSentence, node: Node) -> bool:
    is_article = node.category == "DET" and node.has("Definite", "Def")
    return is_article and sentence.previous(node).category != "ADP"


def _has_main_verb(sentence: ParsedSentence, nodes: list[Node]) -> bool:
    return any(node.is_finite and not clause_of(sentence, node).linker for node in nodes)


def _fronted_object(clause: Clause) -> Phrase | None:
    if subjects.takes_no_object(clause):
        return None
    nouns = [phrase for phrase in clause.before if phrase.is_nominal and phrase.relation != "obl"]
    for noun in nouns:
        if noun.relation == "obj" and noun.head.head in clause.verbs:
            return noun
    # The parser seldom finds an object here, but a verb has only one subject.
    has_clitic = any(node.category == "PRON" for node in clause.verbs)
    has_object = any(phrase.is_nominal or phrase.is_clause for phrase in clause.after)
    if not nouns or has_clitic or has_object or clause.is_copular or clause.is_relative:
        return None
    if any(clause.precedes_comma(noun) for noun in nouns):
        return None
    if clause.finite.has("Person", "1", "2") and nouns[-1].head.category == "NOUN":
        return nouns[-1] if nouns[-1].opener.category == "DET" else None
    return nouns[0] if len(nouns) == 2 else None


def _is_asked(clause: Clause) -> bool:
    return any(phrase.opener.key in INTERROGATIVES for phrase in clause.before)


def _is_predicate(clause: Clause, phrase: Phrase) -> bool:
    if phrase.is_prepositional or phrase.is_adverb:
        return False
    is_adjective = phrase.head.category == "ADJ" or phrase.head.is_participle
    if is_adjective and phrase.opener.category != "DET":
        return True
    if not phrase.is_nominal or phrase.relation == "obl":
        return False
    # `Un esempio sono i giovani`: the verb agrees with the noun after it.
    has_subject_after = any(other.relation == "nsubj" for other in clause.after)
    is_singular = phrase.number == "Sing" and clause.finite.has("Number", "Plur")
    is_bare = phrase.opener.category in ("NOUN", "ADJ") and clause.finite.has("Number", "Sing")
    is_definite_after = any(other.opener.has("Definite", "Def") for other in clause.after[:1])
    is_labelled = has_subject_after and phrase.relation != "nsubj"
    return is_labelled or is_singular or (is_bare and is_definite_after)


def _put_back_complements(before_move: Clause) -> list[Rule]:
    """A phrase that stood where the subject belongs goes where the subject stood."""
    fronted = before_move.before[-1] if before_move.before else None
    if not fronted or not (fronted.is_prepositional or fronted.head.category == "ADJ"):
        return []
    clause = clause_of(before_move.sentence, before_move.finite)
    is_scene = before_move.precedes_comma(fronted) or fronted.opener.lemma in ("in", "dopo", "per")
    if (is_scene and clause.after) or fronted.last.key in clause.vocabulary.connective_nouns:
        return []
    moves.put_back(clause, fronted, moves.adjunct_place(clause, passes_objects=False), "obl")
    return [Rule.FRONTED_COMPLEMENT]
