"""The focus of an Italian cleft: what stands between `è` and `che`."""

from corpora.reordering.clauses import Clause
from corpora.reordering.italian.clitics import SUBJECT_PRONOUNS
from corpora.reordering.nodes import NOMINAL, Node, words
from corpora.reordering.phrases import Phrase, as_phrase, trimmed
from corpora.reordering.sentence import ParsedSentence

CHE = words("che ch'")
ADVERBS_IN_FOCUS = words("così qui qua lì là allora ora oggi adesso ieri quando grazie")
# After these, `che` opens a complement and not a cleft clause: `è il fatto che`.
TAKE_CHE = words("fatto dubbio modo caso ora volta più meno")
FILLERS = (["la", "cosa"], ["ciò"], ["quello"], ["quella"], ["colui"])


def opens_infinitive(sentence: ParsedSentence, node: Node) -> bool:
    following = sentence.next(node)
    if following.key == "non":
        following = sentence.next(following)
    return node.key in ("a", "ad") and following.is_infinitive


def focus_and_linker(clause: Clause) -> tuple[Phrase | None, Node | None]:
    """What stands between the copula and the first `che`, or `a` with an infinitive."""
    sentence = clause.sentence
    rest = sentence.following(clause.last_verb)
    for at, node in enumerate(rest):
        is_enclosed = any(mark.partner and mark.partner in rest[at:] for mark in rest[:at])
        if is_enclosed:
            continue
        # The focus has no finite verb, unless it is a clause of time.
        if node.is_finite and all(word.key != "quando" for word in rest[:2]):
            break
        if node.key in CHE or opens_infinitive(sentence, node):
            return as_phrase(without_connectives(clause, _without_filler(rest[:at]))), node
    return None, None


def _without_filler(nodes: list[Node]) -> list[Node]:
    """`È l'istinto la cosa che conta` says no more than `È l'istinto che conta`."""
    keys = [node.key for node in nodes]
    for filler in FILLERS:
        kept = nodes[: -len(filler)]
        if kept and keys[len(kept) :] == filler and kept[-1].category in (*NOMINAL, "ADJ"):
            return kept
    return nodes


def without_connectives(clause: Clause, nodes: list[Node]) -> list[Node]:
    """`dunque la massa` → `la massa`."""
    connectives = clause.vocabulary.connectives
    nodes = trimmed(nodes)
    if [node.key for node in nodes[:2]] in (["di", "certo"], ["di", "sicuro"]):
        nodes = trimmed(nodes[2:])
    while nodes and nodes[0].key in connectives:
        nodes = trimmed(nodes[1:])
    while nodes and nodes[-1].key in connectives:
        nodes = trimmed(nodes[:-1])
    return nodes


def is_focus(clause: Clause, focus: Phrase) -> bool:
    """Not so in `Questo è un bene che va difeso`, or in `È vero che piove`."""
    is_stressed = focus.first.key in ("proprio", "appunto")
    is_pointed_at = clause.sentence.previous(focus.last).key.startswith("quest")
    if focus.last.key in TAKE_CHE and not is_pointed_at and not is_stressed:
        return False
    has_predicate = any(
        not (phrase.is_adverb or phrase.is_prepositional or clause.precedes_comma(phrase))
        for phrase in clause.before[-1:]
        if phrase.head.category in ("ADJ", "VERB") and not phrase.has_finite_verb
    )
    if (clause.subject or clause.is_relative or has_predicate) and not is_stressed:
        return False
    if is_adverbial(focus):
        return True
    if _is_equation(clause, focus):
        return False
    is_indefinite = focus.opener.has("Definite", "Ind") or focus.opener.key in ("uno", "qualcosa")
    is_named = focus.opener.category in ("DET", "PROPN", "PRON", "NUM")
    return is_named and (is_stressed or not (is_indefinite or focus.opener.key.startswith("quell")))


def _is_equation(clause: Clause, focus: Phrase) -> bool:
    """`È lui il nemico che temo` and `Qual è il luogo che ami?` have a subject and a predicate."""
    if clause.sentence.previous(clause.verbs[0]).key in ("qual", "qual'", "quale", "quali", "chi"):
        return True
    is_pronoun = focus.opener.key.startswith("quest") or focus.opener.key in SUBJECT_PRONOUNS
    return is_pronoun and clause.sentence.next(focus.opener).has("Definite", "Def")


def is_adverbial(focus: Phrase) -> bool:
    opener = focus.opener
    if opener.category == "ADP" or opener.key == "quando" or opener.has("VerbForm", "Ger"):
        return True
    has_adverb = any(node.key in ADVERBS_IN_FOCUS for node in focus.nodes[:2])
    return has_adverb and (focus.is_adverb or focus.opener.key in ADVERBS_IN_FOCUS)
