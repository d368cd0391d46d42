"""English subjects that stand after their verb or its auxiliary."""

from itertools import dropwhile, pairwise

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.english import conjugation
from corpora.reordering.nodes import NOMINAL, Node, words
from corpora.reordering.phrases import Phrase, as_phrase, trimmed
from corpora.reordering.sentence import Sentence

# A phrase that starts with one of these draws the auxiliary after it.
NEGATIVES = words("never rarely seldom hardly scarcely little not only no nowhere nor neither")
# They stand beside the auxiliary in a canonical sentence. Other phrases go to its end.
MIDDLE_WORDS = words("never rarely seldom hardly scarcely little not no")
CONDITIONAL_AUXILIARIES = words("had should were")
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


@in_each_clause
def auxiliary_inversion(clause: Clause) -> list[Rule]:
    """`Never did I see it` → `I never saw it`, and `Had I known` → `If I had known`."""
    sentence, auxiliary = clause.sentence, clause.finite
    is_auxiliary = auxiliary.category == "AUX" or auxiliary.lemma in ("do", "have")
    subject = _subject_after(sentence, auxiliary)
    if not is_auxiliary or not subject or sentence.is_question:
        return []
    opening = _opening(sentence, auxiliary)
    if not opening and auxiliary.key in CONDITIONAL_AUXILIARIES and clause.head.head:
        conjunction = Node("if", "if", "SCONJ", relation="mark", head=clause.head)
        sentence.put_before(auxiliary, [conjunction, *subject.nodes])
        return [Rule.AUXILIARY_INVERSION]
    start = next((at for at, node in enumerate(opening[:2]) if node.key in NEGATIVES), None)
    is_governed = bool(opening) and opening[0].category == "ADP"
    negative = None if start is None else as_phrase(opening[0 if is_governed else start :])
    if not negative or (clause.subject and clause.subject.first in negative.nodes):
        return []
    verb = next((node for node in sentence.following(subject.last) if node.is_verb), None)
    sentence.put_before(negative.first, subject.nodes)
    if negative.first.key in ("nor", "neither"):
        _replace_nor(sentence, negative.first, subject, auxiliary)
        return [Rule.AUXILIARY_INVERSION]
    is_in_middle = is_governed or (negative.first.key in MIDDLE_WORDS and len(negative.nodes) <= 2)
    last = [auxiliary, *sentence.following(auxiliary)][-1]
    sentence.put_after(auxiliary if is_in_middle else last, negative.nodes)
    needs_do = negative.first.key == "not" and negative.last.key != "only"
    if auxiliary.lemma == "do" and verb and not needs_do:
        verb.form = conjugation.in_tense_of(auxiliary, verb.key)
        sentence.drop(auxiliary)
    return [Rule.AUXILIARY_INVERSION]


def spell_out(verb: Node) -> None:
    """The `'s` of `here's` cannot lean on every subject."""
    if verb.key in CONTRACTIONS:
        verb.form, verb.clings_left = CONTRACTIONS[verb.key], False


def _opening(sentence: Sentence, verb: Node) -> list[Node]:
    """The words before the verb, back to a comma, with no `and` or `but` at their start."""
    nodes = sentence.leading_up_to(verb)
    for at in reversed(range(len(nodes))):
        follows_clause = nodes[at].category == "CCONJ" and any(
            node.is_finite for node in nodes[:at]
        )
        if nodes[at].is_comma or follows_clause:
            nodes = nodes[at + 1 :]
            break
    nodes = trimmed(nodes)
    return nodes[1:] if nodes and nodes[0].key in ("and", "but") else nodes


def _fronted(clause: Clause) -> Phrase | None:
    """What stands in the subject's place, if it cannot be a subject."""
    sentence = clause.sentence
    opening = _opening(sentence, clause.finite)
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
    """After a copula that is all subject, whatever the parser has made of it."""
    sentence = clause.sentence
    rest = list(
        dropwhile(
            lambda node: node.key in clause.vocabulary.preverbal, sentence.following(clause.finite)
        )
    )
    for at, node in enumerate(rest):
        if (
            not (node.is_comma or node.category == "CCONJ" or node.form in ("-", "--", "—"))
            or node.clings_right
        ):
            continue
        beyond = as_phrase(rest[at + 1 :])
        if not beyond:
            break
        top = next(word for word in beyond.nodes if word.head not in beyond.nodes)
        is_beside = top.head in (clause.head, None) and (top.is_verb or node.is_punctuation)
        if is_beside and not (beyond.is_nominal and not beyond.has_finite_verb):
            return rest[:at]
    return rest


def _can_open_subject(sentence: Sentence, node: Node) -> bool:
    is_attribute = (node.category == "ADJ" or node.is_participle) and sentence.next(
        node
    ).category in (*NOMINAL, "ADJ")
    return is_attribute or node.category in (*NOMINAL, "DET")


def _subject_after(sentence: Sentence, auxiliary: Node) -> Phrase | None:
    rest = sentence.following(auxiliary)
    if rest and rest[0].category == "PRON" and not rest[0].has("Poss", "Yes"):
        return as_phrase(rest[:1])
    head = next((node for node in rest if node.relation == "nsubj" or node.is_finite), None)
    if not head or head.is_finite:
        return _determined_noun(rest)
    subject = as_phrase([node for node in rest if node.is_under(head)])
    is_whole = subject is not None and subject.nodes == rest[: len(subject.nodes)]
    return subject if is_whole else None


def _determined_noun(nodes: list[Node]) -> Phrase | None:
    """The `these people` of `these people rude`, where the parser has found no subject."""
    if not nodes or nodes[0].category != "DET":
        return None
    for at, (node, following) in enumerate(pairwise(nodes), 1):
        if node.category in NOMINAL and following.category not in NOMINAL:
            return as_phrase(nodes[:at])
    return None


def _replace_nor(sentence: Sentence, nor: Node, subject: Phrase, auxiliary: Node) -> None:
    """`Nor did he call` → `He did not call either`."""
    follows_clause = sentence.previous(subject.first).is_comma
    if follows_clause:
        sentence.put_before(subject.first, [Node("and", "and", "CCONJ", head=auxiliary)])
    nor.form = "not"
    sentence.put_after(auxiliary, [nor])
    last = [nor, *sentence.following(nor)][-1]
    sentence.put_after(last, [Node("either", "either", "ADV", head=auxiliary)])
