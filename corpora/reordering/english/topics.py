"""English objects and predicates that stand before the subject."""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.english.gaps import gap_after
from corpora.reordering.english.inversions import PLACE_ADVERBS, QUESTION_WORDS, spell_out
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase

SINGULAR_PRONOUNS = words("he she it him her")
# `That year, he left` has an adjunct.
NOUNS_OF_TIME = words(
    "time moment minute hour day morning afternoon evening night week weekend month season "
    "spring summer autumn fall winter year decade century way"
)
PLURAL_PRONOUNS = words("they them")
DEFINITE_OPENERS = ("DET", "PRON", "PROPN")


@in_each_clause
def left_dislocation(clause: Clause) -> list[Rule]:
    """`My aunt, she lives here` → `My aunt lives here`, and `That book, I read it` likewise."""
    topic = _topic(clause)
    if not topic or not topic.is_nominal or not clause.precedes_comma(topic):
        return []
    is_definite = topic.opener.category in DEFINITE_OPENERS and topic.opener.key not in ("a", "an")
    is_time = topic.head.lemma in NOUNS_OF_TIME or topic.head.key.endswith("day")
    if topic.relation != "dislocated" and (not is_definite or is_time):
        return []
    pronoun = _resumptive(clause, topic)
    if not pronoun:
        return []
    if clause.sentence.next(pronoun) is clause.finite:
        spell_out(clause.finite)
    moves.put_back(clause, topic, pronoun, pronoun.relation)
    clause.sentence.drop(pronoun)
    return [Rule.LEFT_DISLOCATION]


@in_each_clause
def topicalisation(clause: Clause) -> list[Rule]:
    """`That book I have read` → `I have read that book`, and `Happy he was` → `He was happy`."""
    topic = _topic(clause)
    if not topic:
        return []
    rest = clause.sentence.following(clause.last_verb)
    # The predicate follows the `not` of `it is not`.
    verb_end = rest[0] if rest and rest[0].key in ("not", "n't") else clause.last_verb
    following = clause.sentence.next(verb_end)
    lacks_predicate = clause.is_copular and following.is_punctuation and not following.partner
    is_predicate = (
        topic.is_nominal or topic.head.category == "ADJ" or topic.last.key in PLACE_ADVERBS
    )
    if lacks_predicate and is_predicate and topic.relation != "obl":
        moves.put_back(clause, topic, verb_end, "xcomp")
        return [Rule.FRONTED_PREDICATE]
    lacks_object = not clause.is_copular and not any(
        phrase.relation in ("obj", "ccomp", "xcomp") for phrase in clause.after
    )
    is_adjunct = topic.relation in ("obl", "advmod")
    could_be_object = topic.is_nominal and lacks_object and not is_adjunct
    if topic.relation != "obj" and not could_be_object:
        return []
    moves.put_back(clause, topic, gap_after(clause, rest), "obj")
    return [Rule.FRONTED_COMPLEMENT]


def _topic(clause: Clause) -> Phrase | None:
    """The phrase just before the subject of a main clause."""
    subject = clause.subject
    if not subject or not clause.is_main or clause.sentence.is_question:
        return None
    earlier = clause.before[: clause.before.index(subject)]
    if not earlier or earlier[-1].first.key in QUESTION_WORDS:
        return None
    return None if earlier[-1].relation in ("vocative", "discourse") else earlier[-1]


def _resumptive(clause: Clause, topic: Phrase) -> Node | None:
    pronouns = PLURAL_PRONOUNS if topic.number == "Plur" else SINGULAR_PRONOUNS
    for phrase in [clause.subject, *clause.after]:
        if phrase and len(phrase.nodes) <= 2 and phrase.last.key in pronouns:
            return phrase.last
    return None
