"""English subjects that stand after their verb."""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.nodes import DASHES, NOMINAL, Node, words
from corpora.reordering.phrases import Phrase, as_phrase, trimmed
from corpora.reordering.sentence import ParsedSentence

PLACE_ADVERBS = words("here below above next then inside outside nearby down up out away")
VERBS_OF_PLACE = words(
    "stand lie sit come go hang live follow emerge appear rise sail remain stretch flow walk run "
    "rest loom join accompany"
)
QUESTION_WORDS = words("what who where when why how which whose")
CONTRACTIONS = {"'s": "is", "s": "is", "'re": "are", "'m": "am"}


@in_each_clause
def copular_inversion(clause: Clause) -> list[Rule]:
    """`Attached is the report` → `The report is attached`, and likewise `Here is the report`."""
    sentence, copula = clause.sentence, clause.finite
    fronted = _fronted(clause) if copula.lemma == "be" else None
    subject = as_phrase(_rest_of_clause(clause)) if fronted else None
    if not fronted or not subject or not _can_open_subject(sentence, subject.opener):
        return []
    spell_out(copula)
    adverbs = sentence.between(copula, subject.first)
    sentence.put_before(fronted.first, subject.nodes)
    sentence.put_after([copula, *adverbs][-1], fronted.nodes)
    sentence.attach(subject.nodes, clause.head, "nsubj")
    moves.close_aside(sentence, subject)
    return [Rule.POSTVERBAL_SUBJECT, Rule.FRONTED_PREDICATE]


@in_each_clause
def locative_inversion(clause: Clause) -> list[Rule]:
    """`On the hill stood a tower` → `A tower stood on the hill`."""
    fronted = _fronted(clause)
    subject = next((phrase for phrase in clause.after if not phrase.is_adverb), None)
    if not fronted or not subject or not subject.is_nominal:
        return []
    # In `In 2010 famine struck the land` the parser may have put the subject in the phrase.
    has_one_noun = clause.sentence.previous(fronted.last).category in ("DET", "ADP")
    is_plain_place = fronted.is_prepositional and has_one_noun and not clause.subject
    is_inverted = subject.relation == "nsubj" or clause.last_verb.lemma in VERBS_OF_PLACE
    if not is_inverted and not (is_plain_place and fronted.last.category != "NUM"):
        return []
    moves.make_subject(clause, subject)
    moves.put_back(clause, fronted, clause.last_verb, "obl")
    return [Rule.POSTVERBAL_SUBJECT, Rule.FRONTED_COMPLEMENT]


def spell_out(verb: Node) -> None:
    """The `'s` of `here's` cannot lean on every subject."""
    if verb.key in CONTRACTIONS:
        verb.form, verb.clings_left = CONTRACTIONS[verb.key], False


def opening_of(sentence: ParsedSentence, verb: Node) -> list[Node]:
    """The words before the verb, back to a comma, with no `and` or `but` at their start."""
    nodes = sentence.leading_up_to(verb)
    for at in reversed(range(len(nodes))):
        follows_clause = any(node.is_finite for node in nodes[:at])
        if nodes[at].is_comma or (nodes[at].category == "CCONJ" and follows_clause):
            nodes = nodes[at + 1 :]
            break
    nodes = trimmed(nodes)
    return nodes[1:] if nodes and nodes[0].key in ("and", "but") else nodes


def _fronted(clause: Clause) -> Phrase | None:
    """What stands in the subject's place, if it cannot be a subject."""
    sentence = clause.sentence
    opening = opening_of(sentence, clause.finite)
    fronted = as_phrase(opening)
    if not fronted or sentence.is_question or fronted.last.key == "there":
        return None
    subject = clause.subject
    if fronted.last.key in ("attached", "enclosed") and fronted.first.category in ("ADP", "ADV"):
        return as_phrase(opening[-1:])
    if fronted.last.key in PLACE_ADVERBS and len(opening) <= 2 and fronted.first.category != "DET":
        is_subject = subject and subject.first in opening[:-1] and subject.head.category == "PRON"
        return None if is_subject else as_phrase(opening[-1:])
    # A noun there must be a preposition's: not so in `Attached files are a problem`.
    first_noun = next((at for at, node in enumerate(opening) if node.category in NOMINAL), None)
    if first_noun is not None and all(node.category != "ADP" for node in opening[:first_noun]):
        return None
    opener = fronted.opener
    if opener.key.endswith("ing") and opener.category != "ADP":
        is_gerund = subject is not None and opener.lemma not in VERBS_OF_PLACE
        return None if is_gerund else fronted
    if subject and subject.first is not fronted.first and subject.is_nominal:
        return None
    is_participle = opener.is_verb and not opener.is_infinitive
    return fronted if is_participle or opener.category in ("ADJ", "ADP") else None


def _rest_of_clause(clause: Clause) -> list[Node]:
    """All that follows an inverted copula is its subject, whatever the parser makes of it."""
    rest = clause.sentence.following(clause.finite)
    while rest and rest[0].key in clause.vocabulary.preverbal:
        rest = rest[1:]
    for at, node in enumerate(rest):
        is_break = node.is_comma or node.category == "CCONJ" or node.form in DASHES
        if is_break and not node.clings_right and _is_beside_subject(clause, node, rest[at + 1 :]):
            return rest[:at]
    return rest


def _is_beside_subject(clause: Clause, separator: Node, nodes: list[Node]) -> bool:
    """Whether what follows a comma or `and` is another clause or an aside, and not a list."""
    beyond = as_phrase(nodes)
    if not beyond or (beyond.is_nominal and not beyond.has_finite_verb):
        return False
    top = next(node for node in beyond.nodes if node.head not in beyond.nodes)
    return top.head in (clause.head, None) and (top.is_verb or separator.is_punctuation)


def _can_open_subject(sentence: ParsedSentence, node: Node) -> bool:
    if node.category == "ADJ" or node.is_participle:
        return sentence.next(node).category in (*NOMINAL, "ADJ")
    return node.category in (*NOMINAL, "DET")
