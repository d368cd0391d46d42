"""Italian clefts, pseudo-clefts and presentational `c'è`.

They are found by their words, since parsers give these sentences many different trees.
"""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.italian import subjects
from corpora.reordering.italian.focus import (
    CHE,
    focus_and_linker,
    is_adverbial,
    is_focus,
    opens_infinitive,
    without_connectives,
)
from corpora.reordering.italian.infinitives import make_finite
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase, as_phrase, trimmed
from corpora.reordering.sentence import ParsedSentence

# `Per questo` opens a canonical sentence, as `quindi` does.
REASONS = words("questo ciò motivo ragione")
# Each with its full form.
QUESTION_WORDS = {"chi": "chi", "quando": "quando", "cos'": "cosa", "dov'": "dove", "com'": "come"}
FREE_RELATIVE_HEADS = words("ciò quello quel")


@in_each_clause
def cleft(clause: Clause) -> list[Rule]:
    """`È la storia che ci fa saggi` → `La storia ci fa saggi`.

    `È qui che Anna lavora` → `Anna lavora qui`, and `È lui ad ammetterlo` → `Lui lo ammette`.
    """
    has_clitic = any(node.category == "PRON" for node in clause.verbs)
    if not clause.is_copular or has_clitic or subjects.is_existential(clause):
        return []
    focus, linker = focus_and_linker(clause)
    if not focus or not linker or not is_focus(clause, focus):
        return []
    if linker.key in CHE:
        finite = _finite_after(clause.sentence, linker)
    else:
        finite = make_finite(clause, linker) if focus.is_nominal else None
    return [Rule.CLEFT, *_merge(clause, focus, linker, finite)] if finite else []


@in_each_clause
def cleft_question(clause: Clause) -> list[Rule]:
    """`Chi è che decide?` → `Chi decide?`"""
    sentence, copula = clause.sentence, clause.finite
    asked, che = sentence.previous(copula), sentence.next(copula)
    if copula.key != "è" or asked.key not in QUESTION_WORDS or che.key not in CHE:
        return []
    asked.form, asked.clings_right = QUESTION_WORDS[asked.key], False
    sentence.drop(copula, che)
    return [Rule.CLEFT]


@in_each_clause
def presentational(clause: Clause) -> list[Rule]:
    """`C'è una frase che mi fa riflettere` → `Una frase mi fa riflettere`."""
    if not subjects.is_existential(clause) or not clause.is_main or _negation(clause):
        return []
    focus, linker = focus_and_linker(clause)
    if not focus or not linker or linker.key not in CHE:
        return []
    finite = _finite_after(clause.sentence, linker)
    if not finite or finite.has("Mood", "Sub") or focus.is_heavy:
        return []
    return [Rule.PRESENTATIONAL, *_merge(clause, focus, linker, finite)]


@in_each_clause
def reversed_cleft(clause: Clause) -> list[Rule]:
    """`A decidere sono i cittadini` → `I cittadini decidono`."""
    sentence = clause.sentence
    opening = sentence.leading_up_to(clause.verbs[0])
    linker = next((node for node in opening if opens_infinitive(sentence, node)), None)
    focus = as_phrase(without_connectives(clause, sentence.following(clause.last_verb)))
    if not clause.is_copular or not linker or not focus:
        return []
    if focus.opener.category not in ("DET", "PROPN", "PRON", "NUM"):
        return []
    previous = sentence.previous(linker)
    if not previous.is_punctuation and previous.category not in ("CCONJ", "ADV"):
        return []
    if any(node.is_finite for node in sentence.between(linker, clause.finite)):
        return []
    finite = make_finite(clause, linker)
    if not finite:
        return []
    sentence.put_before(linker, sentence.between(clause.last_verb, focus.first))
    sentence.drop_if_comma(sentence.previous(clause.verbs[0]))
    sentence.drop(linker, *_copula(clause))
    moves.make_subject(clause_of(sentence, finite), focus)
    return [Rule.CLEFT]


@in_each_clause
def pseudo_cleft(clause: Clause) -> list[Rule]:
    """`Ciò che ci distingue è la parola` → `La parola ci distingue`."""
    sentence = clause.sentence
    opening = sentence.leading_up_to(clause.verbs[0])
    pronoun = next((node for node in opening if _opens_free_relative(sentence, node)), None)
    focus = as_phrase(without_connectives(clause, sentence.following(clause.last_verb)))
    if not clause.is_copular or _negation(clause) or not pronoun or not focus:
        return []
    relative = [node for node in sentence.between(pronoun, clause.finite) if node.key not in CHE]
    finites = [node for node in relative if node.is_finite]
    is_clausal = focus.first.key in CHE or focus.first.is_infinitive
    if len(finites) != 1 or not (is_clausal or focus.opener.category in ("DET", "PROPN")):
        return []
    last_before_copula = trimmed(opening)[-1]
    adverbs = sentence.between(clause.last_verb, focus.first)
    che = [] if pronoun.key == "chi" else [sentence.next(pronoun)]
    sentence.drop(*sentence.between(last_before_copula, clause.verbs[0]), *_copula(clause))
    sentence.put_before(pronoun, adverbs)
    sentence.drop(pronoun, *che)
    inner = clause_of(sentence, finites[0])
    if not is_clausal and not inner.has_noun_before and inner.finite.has("Person", "3"):
        moves.make_subject(inner, focus)
    return [Rule.PSEUDO_CLEFT]


def _opens_free_relative(sentence: ParsedSentence, node: Node) -> bool:
    previous = sentence.previous(node)
    opens_clause = previous.is_punctuation or previous.category in ("CCONJ", "SCONJ", "ADV")
    has_che = node.key in FREE_RELATIVE_HEADS and sentence.next(node).key in CHE
    return opens_clause and (has_che or node.key == "chi")


def _finite_after(sentence: ParsedSentence, linker: Node) -> Node | None:
    """The verb of the clause that `che` opens, and not that of an aside within it."""
    finites = [node for node in sentence.following(linker) if node.is_finite]
    for finite in finites:
        clause = clause_of(sentence, finite)
        if clause.linker in (linker, None):
            return finite
    return finites[0] if finites else None


def _negation(clause: Clause) -> list[Node]:
    return [node for node in clause.verbs if node.key == "non"]


def _copula(clause: Clause) -> list[Node]:
    """With the `ci` of `c'è`, but not an adverb between `è` and `stato`."""
    return [node for node in clause.verbs if node.category != "ADV" or node.key == "c'"]


def _merge(copular: Clause, focus: Phrase, linker: Node, finite: Node) -> list[Rule]:
    """Makes the focus a phrase of the clause after the linker, which becomes the main clause."""
    sentence = copular.sentence
    inner = clause_of(sentence, finite)
    has_subject = any(
        phrase.is_nominal and sentence.place(phrase.first) > sentence.place(linker)
        for phrase in inner.before
        if phrase.relation not in ("obl", "advmod")
    )
    _drop_repeated_che(inner)
    connectives = [
        node
        for node in sentence.between(focus.last, linker)
        if node.key in copular.vocabulary.connectives
    ]
    sentence.put_before(inner.verbs[0], _negation(copular))
    sentence.put_before(focus.first, connectives)
    sentence.drop(*sentence.between(focus.last, linker))
    sentence.attach(focus.nodes, inner.head, "obl")
    sentence.drop(linker, *_copula(copular))
    if finite not in sentence.nodes:
        return []
    if is_adverbial(focus) and not subjects.is_existential(copular):
        return _place_adverbial(sentence, focus, finite, has_subject=has_subject)
    is_subject = linker.key not in CHE or (not has_subject and _can_be_subject(inner, focus))
    if is_subject:
        sentence.attach(focus.nodes, inner.head, "nsubj")
        moves.close_aside(sentence, focus)
        return []
    applied = [] if has_subject else subjects.restore_subject(sentence, finite, has_object=True)
    inner = clause_of(sentence, finite)
    moves.put_back(inner, focus, moves.object_place(inner), "obj")
    return applied


def _can_be_subject(clause: Clause, focus: Phrase) -> bool:
    is_other_person = clause.finite.has("Person", "1", "2") and focus.head.category != "PRON"
    is_other_number = focus.feature("Number") == "Plur" and clause.finite.has("Number", "Sing")
    return not is_other_person and not is_other_number


def _drop_repeated_che(inner: Clause) -> None:
    """`È lei che parla e che decide` has a second `che` to lose."""
    sentence = inner.sentence
    conjuncts = sentence.dependents(inner.head, "conj")
    # Until another `che` has come between, `e che` can only repeat the cleft's.
    is_next = True
    for node in sentence.following(inner.finite):
        if node.key in CHE:
            is_joined = is_next and sentence.previous(node).category == "CCONJ"
            if is_joined or node.head in conjuncts:
                sentence.drop(node)
            else:
                is_next = False


def _place_adverbial(
    sentence: ParsedSentence, focus: Phrase, finite: Node, *, has_subject: bool
) -> list[Rule]:
    if focus.opener.key == "per" and REASONS & {node.key for node in focus.nodes}:
        return []
    applied = [] if has_subject else subjects.restore_subject(sentence, finite, ends_clause=True)
    inner = clause_of(sentence, finite)
    follows_verb = focus.last.key in ("così", "allora") and not inner.is_copular
    anchor = inner.last_verb if follows_verb else moves.adjunct_place(inner, passes_objects=False)
    moves.put_back(inner, focus, anchor, "obl")
    return applied
