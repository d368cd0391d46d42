"""Italian phrases that a clitic repeats."""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.italian import spelling, subjects
from corpora.reordering.italian.clitics import (
    OBJECT_CLITICS,
    Clitic,
    agrees_with,
    clitics_of,
    drop_clitic,
    make_impersonal_verb_agree,
)
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase

A = words("a ad al allo alla all' ai agli alle")
IN = words("in nel nello nella nell' nei negli nelle su sul sullo sulla sull' sui sugli sulle")
# `Ci` stands for a phrase with these verbs. With most others it is `us`.
VERBS_WITH_CI = words(
    "andare venire tornare credere pensare contare tenere riuscire vivere abitare stare "
    "rinunciare lavorare entrare passare"
)
VERBS_WITH_DI = words("parlare discutere trattare occupare approfittare accorgere pensare sapere")
NEUTER_PRONOUNS = words("questo ciò")
# These are likely subjects, as are names and nouns in -tore and -ista.
PEOPLE = words(
    "uomo donna padre madre figlio figlia fratello sorella marito moglie ragazzo ragazza bambino "
    "bambina amico amica gente persona poeta medico maestro maestra ministro presidente cane gatto"
)


@in_each_clause
def left_dislocation(clause: Clause) -> list[Rule]:
    """`La decisione Ghitti l'ha presa ieri` → `Ghitti ha preso la decisione ieri`.

    `Di amici ne ho molti` → `Ho molti amici`, and `A Roma ci vado` → `Vado a Roma`.
    """
    # The nearest phrase is tried first, unless it is a likely subject.
    nearest_first = clause.before[::-1]
    nearest_first.sort(key=_is_likely_subject)
    for clitic in clitics_of(clause):
        for phrase in nearest_first:
            if _repeats(clause, clitic, phrase):
                return [Rule.LEFT_DISLOCATION, *_put_in_place(clause, clitic, phrase)]
    return []


@in_each_clause
def right_dislocation(clause: Clause) -> list[Rule]:
    """`L'ho letto, il libro` → `Ho letto il libro`, and `Lo so che piove` → `So che piove`."""
    sentence = clause.sentence
    for clitic in clitics_of(clause):
        phrase = next((each for each in clause.after if _announces(clause, clitic, each)), None)
        if not phrase or clitic.verb is not clause.last_verb:
            continue
        drop_clitic(clause, clitic)
        sentence.drop_if_comma(sentence.previous(phrase.first))
        applied = [Rule.RIGHT_DISLOCATION]
        if phrase.is_nominal:
            sentence.put_after(moves.object_place(clause), phrase.nodes)
            sentence.attach(phrase.nodes, clause.head, "obj")
        elif _is_partitive(clitic, phrase):
            sentence.drop(phrase.opener)
        elif not clause.has_noun_before and not sentence.is_question:
            applied += subjects.restore_subject(sentence, clause.finite, has_object=True)
        return applied
    return []


def _repeats(clause: Clause, clitic: Clitic, phrase: Phrase) -> bool:
    """Whether the clitic stands for this phrase before it."""
    is_labelled = phrase.relation == "dislocated"
    if phrase.is_clause and phrase.first.key == "che":
        return clitic.form in ("lo", "l'") and phrase is clause.before[0] and not clause.linker
    if phrase.is_nominal and clitic.form in OBJECT_CLITICS and agrees_with(clitic, phrase):
        return is_labelled or phrase.relation == "obj" or _is_not_subject(clause, clitic, phrase)
    if phrase.is_nominal:
        # A hanging topic, which lacks the preposition that its clitic stands for.
        is_apart = clause.precedes_comma(phrase) and _has_other_person(clause, phrase)
        return (is_labelled or is_apart) and clitic.form in ("ne", "gli")
    opener = phrase.opener.key
    if clitic.form == "ne":
        is_connective = (
            len(phrase.nodes) <= 2 and phrase.last.key in clause.vocabulary.connective_nouns
        )
        return opener in clause.vocabulary.genitives and not is_connective
    if not phrase.is_prepositional:
        return False
    if clitic.form in ("ci", "vi") and clitic.verb.lemma in VERBS_WITH_CI:
        return opener in A | IN
    if clitic.form in ("mi", "ti"):
        return opener in A and phrase.last.key == f"{clitic.form[0]}e"
    return clitic.form == "gli" and opener in A and not clause.precedes_comma(phrase)


def _is_likely_subject(phrase: Phrase) -> bool:
    if phrase.relation in ("dislocated", "obj"):
        return False
    is_person = phrase.head.lemma in PEOPLE or phrase.head.lemma.endswith(("tore", "trice", "ista"))
    return is_person or phrase.head.category == "PROPN"


def _has_other_person(clause: Clause, phrase: Phrase) -> bool:
    return phrase.head.category != "PRON" and clause.finite.has("Person", "1", "2")


def _is_not_subject(clause: Clause, clitic: Clitic, phrase: Phrase) -> bool:
    """In `Il padre lo ama` the noun may be the subject, and the clitic someone else."""
    if phrase.relation == "obl" and clause.precedes_comma(phrase):
        return False
    if phrase.head.key in NEUTER_PRONOUNS and clitic.verb.lemma not in ("rendere", "portare"):
        return True
    if _is_impersonal(clause, clitic) or not clause.may_agree_with(phrase):
        return True
    has_other_noun = any(other.is_nominal and other is not phrase for other in clause.before)
    if has_other_noun or subjects.subject_after(clause, has_object=True):
        return True
    # A thing, named just before a clitic that matches it, is what the clitic stands for.
    is_thing = phrase.head.category == "NOUN" and not _is_likely_subject(phrase)
    is_next_to_verb = phrase is clause.before[-1] and not clitic.is_enclitic
    return is_thing and is_next_to_verb and clause.is_main


def _is_impersonal(clause: Clause, clitic: Clitic) -> bool:
    """`lo si trova`, `bisogna trovarlo` or `è facile trovarlo`."""
    if clause.sentence.previous(clause.finite).key == "si":
        return True
    if clause.finite.lemma in ("bisognare", "occorrere"):
        return True
    follows_preposition = clause.sentence.previous(clitic.verb).category == "ADP"
    is_third_singular = clause.finite.has("Number", "Sing") and clause.finite.has("Person", "3")
    has_si = subjects.has_si(clause)
    takes_infinitive = has_si or (clause.is_copular and not follows_preposition)
    return clitic.is_enclitic and is_third_singular and takes_infinitive


def _announces(clause: Clause, clitic: Clitic, phrase: Phrase) -> bool:
    """Whether the clitic stands for this phrase after it."""
    if clitic.form == "ne":
        is_own = phrase.head.head in (clause.head, clause.last_verb)
        return (
            is_own and phrase.is_prepositional and phrase.opener.key in clause.vocabulary.genitives
        )
    if clitic.form not in OBJECT_CLITICS:
        return False
    if phrase.is_clause:
        is_complement = phrase.first.key == "che" and phrase.relation in ("ccomp", "dislocated")
        return is_complement and clitic.form in ("lo", "l'")
    if not phrase.is_nominal or not agrees_with(clitic, phrase) or phrase.opener.category != "DET":
        return False
    is_set_off = clause.follows_comma(phrase) and phrase is clause.after[-1]
    is_definite = not phrase.opener.has("Definite", "Ind")
    has_other_subject = clause.subject is not None and phrase.relation == "obj"
    is_object = is_set_off or has_other_subject or _has_other_person(clause, phrase)
    return phrase.relation == "dislocated" or (
        is_definite and is_object and phrase.relation != "obl"
    )


def _put_in_place(clause: Clause, clitic: Clitic, phrase: Phrase) -> list[Rule]:
    sentence = clause.sentence
    is_object = clitic.form in OBJECT_CLITICS
    has_subject = any(other.is_nominal and other is not phrase for other in clause.before)
    quantifier = _quantifier(clause, clitic) if clitic.form == "ne" else None
    applied = []
    if not has_subject and not quantifier and not (is_object and subjects.has_si(clause)):
        applied = subjects.restore_subject(
            sentence, clause.finite, has_object=_is_complete(clause, clitic)
        )
    if is_object:
        make_impersonal_verb_agree(clause, phrase)
    drop_clitic(clause, clitic)
    clause = clause_of(sentence, clause.finite)
    anchor = moves.object_place(clause, clitic.verb)
    if not is_object and phrase.is_nominal:
        spelling.add_preposition(sentence, "di" if clitic.form == "ne" else "a", phrase)
    if clitic.form == "ne":
        anchor = quantifier or _end_of_object(clause, anchor)
    elif sentence.next(anchor).lemma == "tutto" and phrase.opener.category == "DET":
        anchor = sentence.next(anchor)
    moves.put_back(clause, phrase, anchor, "obj" if is_object else "obl")
    if quantifier:
        # The `anche` of `anche di libri ne ho molti` goes before `molti`.
        sentence.put_before(quantifier, phrase.nodes[: phrase.nodes.index(phrase.opener)])
    if anchor in (quantifier, clitic.verb) and _is_partitive(clitic, phrase):
        sentence.drop(phrase.opener)
    return applied


def _is_complete(clause: Clause, clitic: Clitic) -> bool:
    """Whether the clitic is all that the verb needs, so that a noun after it is no object."""
    return clitic.form in OBJECT_CLITICS or clitic.verb.lemma in VERBS_WITH_DI | VERBS_WITH_CI


def _quantifier(clause: Clause, clitic: Clitic) -> Node | None:
    """The `molti` of `ne ho molti`."""
    for node in clause.sentence.following(clitic.verb):
        if subjects.QUANTIFIER.fullmatch(node.key) or node.category == "NUM":
            is_alone = clause.sentence.next(node).category not in ("NOUN", "ADJ")
            return node if is_alone and clitic.verb.lemma not in VERBS_WITH_DI else None
        if node.category != "ADV":
            break
    return None


def _is_partitive(clitic: Clitic, phrase: Phrase) -> bool:
    """Whether `di` goes with `ne`, as in `di amici ne ho`, but not in `di amici ne parlo`."""
    if clitic.form != "ne" or clitic.verb.lemma in VERBS_WITH_DI:
        return False
    after_di = phrase.nodes[phrase.nodes.index(phrase.opener) + 1 :]
    is_bare = bool(after_di) and after_di[0].category in ("NOUN", "ADJ")
    return phrase.opener.key in ("di", "d'") and is_bare


def _end_of_object(clause: Clause, verb: Node) -> Node:
    """`Ne` may belong to a noun after the verb: `ne fa parte`, `ne conosce le cause`."""
    for node in clause.sentence.following(verb):
        if node.category == "NOUN":
            following = clause.sentence.next(node)
            return following if following.category == "ADJ" else node
        if node.category not in ("DET", "ADJ") and not (node.key == "a" and clause.is_copular):
            break
    return verb
