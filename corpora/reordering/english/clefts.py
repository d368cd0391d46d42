"""English clefts and pseudo-clefts."""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.english import conjugation
from corpora.reordering.english.gaps import gap_after
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase, as_phrase, trimmed

LINKERS = words("that who which whom")
ADVERBS_IN_FOCUS = words("here there then now yesterday today when because after ago later")
# After these, `that` opens a complement and not a cleft clause.
TAKE_THAT = words("time fact case hope belief understanding opinion view shame pity wonder")
CLAUSE_OPENERS = words("that how why whether what where when who if to")
SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}


@in_each_clause
def cleft(clause: Clause) -> list[Rule]:
    """`It was Ann who called` → `Ann called`, and `It was here that we met` → `We met here`."""
    sentence = clause.sentence
    it = sentence.previous(clause.verbs[0])
    if it.key != "it" or not clause.is_copular or sentence.is_question:
        return []
    focus, linker, finite = _parts(clause)
    if not focus or not finite or not _is_focus(focus, it, linker):
        return []
    inner = clause_of(sentence, finite)
    has_subject = any(
        node.category in ("NOUN", "PROPN", "PRON") and node is not linker
        for node in sentence.between(focus.last, finite)
    )
    if (
        has_subject
        and not _is_adverbial(focus)
        and any(each.relation == "obj" for each in inner.after)
    ):
        # Nothing is missing from the clause: `It is my hope that you get it`.
        return []
    if not moves.ends_in_aside(sentence, focus):
        sentence.drop_if_comma(sentence.next(focus.last))
    # In `It is also Ann who…` the adverb is the verb's.
    sentence.put_before(finite, sentence.between(clause.last_verb, focus.first))
    sentence.attach(focus.nodes, inner.head, "nsubj")
    sentence.drop(it, *[node for node in clause.verbs if node.is_verb], *filter(None, [linker]))
    inner = clause_of(sentence, finite)
    if _is_adverbial(focus):
        moves.put_back(inner, focus, moves.adjunct_place(inner, passes_objects=True), "obl")
    elif has_subject:
        moves.put_back(inner, focus, gap_after(inner, sentence.following(inner.last_verb)), "obj")
    elif len(focus.nodes) == 1:
        focus.first.form = SUBJECT_FORMS.get(focus.first.key, focus.first.form)
    return [Rule.CLEFT]


@in_each_clause
def pseudo_cleft(clause: Clause) -> list[Rule]:
    """`What we need is time` → `We need time`, and `What follows is a list` → `A list follows`."""
    sentence = clause.sentence
    opening = trimmed(sentence.leading_up_to(clause.verbs[0]))
    what = next((node for node in opening if node.key == "what"), None)
    if clause.finite.lemma != "be" or not what or sentence.is_question:
        return []
    previous = sentence.previous(what)
    if not previous.is_punctuation and previous.category not in ("CCONJ", "SCONJ", "ADV", "INTJ"):
        return []
    finite = next((node for node in opening[opening.index(what) :] if node.is_finite), None)
    focus = as_phrase(sentence.following(clause.finite))
    if not finite or not focus or (focus.opener.category == "ADJ" and not focus.is_nominal):
        return []
    if focus.first.key in ("not", "n't") or focus.first.has("Tense", "Past"):
        return []
    inner = clause_of(sentence, finite)
    if clause.finite in inner.verbs or inner.last_verb not in opening:
        return []
    lacks_subject = all(node.category == "ADV" for node in sentence.between(what, finite))
    rest = opening[opening.index(inner.last_verb) + 1 :]
    is_about_action = inner.last_verb.lemma == "do" and not rest and _action(focus) is not None
    if is_about_action and inner.last_verb.key == "done":
        # The action's participle cannot be told.
        return []
    closes_aside = any(node.is_comma for node in rest) and not lacks_subject
    if not closes_aside:
        sentence.drop_if_comma(sentence.previous(clause.finite))
    sentence.drop(clause.finite)
    sentence.attach(focus.nodes, inner.head, "nsubj" if lacks_subject else "obj")
    if is_about_action:
        _replace_do(inner, focus)
    elif lacks_subject and focus.first.key in CLAUSE_OPENERS and not rest:
        # A clause is at home last: `It matters that we won`.
        sentence.put_before(what, [Node("it", "it", "PRON", relation="expl", head=inner.head)])
    elif lacks_subject:
        sentence.put_before(what, focus.nodes)
        moves.close_aside(sentence, focus)
    elif focus.first.key not in CLAUSE_OPENERS and not focus.is_heavy:
        sentence.put_after(gap_after(inner, rest), focus.nodes)
    sentence.drop(what)
    return [Rule.PSEUDO_CLEFT]


def _parts(clause: Clause) -> tuple[Phrase | None, Node | None, Node | None]:
    """The focus, the `that` or `who` after it if there is one, and the next finite verb."""
    sentence = clause.sentence
    rest = sentence.following(clause.last_verb)
    if rest and rest[0].key == "also":
        rest = rest[1:]
    linker = next((node for node in rest[1:] if _is_linker(node)), None)
    if linker:
        finite = next((node for node in sentence.following(linker) if node.is_finite), None)
        return as_phrase(rest[: rest.index(linker)]), linker, finite
    # `It was here they met`.
    if len(rest) > 2 and rest[0].key in ADVERBS_IN_FOCUS and rest[1].category == "PRON":
        return as_phrase(rest[:1]), None, rest[2] if rest[2].is_finite else None
    return None, None, None


def _is_linker(node: Node) -> bool:
    return node.key in LINKERS and node.category != "DET"


def _is_focus(focus: Phrase, it: Node, linker: Node | None) -> bool:
    """Not so in `It is clear that he left`, or in `It is a shop that sells tea`."""
    if focus.first.key in ("not", "n't") or focus.last.key in TAKE_THAT:
        return False
    if focus.last.category in ("ADP", "VERB", "ADJ") and focus.opener.category != "DET":
        return False
    if _is_adverbial(focus):
        return not focus.has_finite_verb or focus.opener.category == "SCONJ"
    has_own_verb = any(node.is_finite or node.is_infinitive for node in focus.nodes)
    if has_own_verb or focus.opener.category in ("ADJ", "VERB"):
        return False
    is_indefinite = focus.opener.key in ("a", "an", "something", "one", "no")
    is_marked_as_cleft = it.relation == "expl" or (linker is not None and linker.key == "who")
    return focus.is_nominal and (is_marked_as_cleft or not is_indefinite)


def _is_adverbial(focus: Phrase) -> bool:
    is_adverb = focus.last.key in ADVERBS_IN_FOCUS and focus.opener.category != "DET"
    return is_adverb or focus.opener.category in ("ADP", "SCONJ")


def _action(focus: Phrase) -> Node | None:
    """The verb that the focus opens with, after any `to`."""
    first = next((node for node in focus.nodes if node.key != "to"), focus.first)
    return first if first.is_verb else None


def _replace_do(inner: Clause, focus: Phrase) -> None:
    """`What he did was leave` → `He left`."""
    do, action = inner.last_verb, _action(focus)
    if action and do.is_finite:
        action.form = conjugation.in_tense_of(do, action.key)
    if action is not focus.first:
        inner.sentence.drop(focus.first)
    inner.sentence.drop(do)
