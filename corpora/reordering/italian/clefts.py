"""Italian clefts, pseudo-clefts and presentational `c'è`.

They are found by their words, since parsers give these sentences many different trees.
"""

from corpora.reordering import moves
from corpora.reordering.clauses import Clause, clause_of, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.italian import conjugation, spelling, subjects
from corpora.reordering.nodes import NOMINAL, Node, words
from corpora.reordering.phrases import Phrase, as_phrase, trimmed
from corpora.reordering.sentence import Sentence

CHE = words("che ch'")
ADVERBS_IN_FOCUS = words("così qui qua lì là allora ora oggi adesso ieri quando grazie")
# `Per questo` opens a canonical sentence, as `quindi` does.
REASONS = words("questo ciò motivo ragione")
# After these, `che` opens a complement and not a cleft clause: `è il fatto che`.
TAKE_CHE = words("fatto dubbio modo caso ora volta più meno")
FILLERS = (["la", "cosa"], ["ciò"], ["quello"], ["quella"], ["colui"])
# With the full form of those that are elided.
QUESTION_WORDS = {"chi": "", "quando": "", "cos'": "cosa", "dov'": "dove", "com'": "come"}
FREE_RELATIVE_HEADS = words("ciò quello quel")


@in_each_clause
def cleft(clause: Clause) -> list[Rule]:
    """`È la storia che ci fa saggi` → `La storia ci fa saggi`.

    `È qui che Anna lavora` → `Anna lavora qui`, and `È lui ad ammetterlo` → `Lui lo ammette`.
    """
    has_clitic = any(node.category == "PRON" for node in clause.verbs)
    if not clause.is_copular or has_clitic or subjects.is_existential(clause):
        return []
    focus, linker = _focus_and_linker(clause)
    if not focus or not linker or not _is_focus(clause, focus):
        return []
    if linker.key in CHE:
        finite = _finite_after(clause.sentence, linker)
    else:
        finite = _make_finite(clause, linker) if focus.is_nominal else None
    return [Rule.CLEFT, *_merge(clause, focus, linker, finite)] if finite else []


@in_each_clause
def cleft_question(clause: Clause) -> list[Rule]:
    """`Chi è che decide?` → `Chi decide?`"""
    sentence, copula = clause.sentence, clause.finite
    asked, che = sentence.previous(copula), sentence.next(copula)
    if copula.key != "è" or asked.key not in QUESTION_WORDS or che.key not in CHE:
        return []
    asked.form, asked.clings_right = QUESTION_WORDS[asked.key] or asked.form, False
    sentence.drop(copula, che)
    return [Rule.CLEFT]


@in_each_clause
def presentational(clause: Clause) -> list[Rule]:
    """`C'è una frase che mi fa riflettere` → `Una frase mi fa riflettere`."""
    if not subjects.is_existential(clause) or not clause.is_main or _negation(clause):
        return []
    focus, linker = _focus_and_linker(clause)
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
    linker = next((node for node in opening if _opens_infinitive(sentence, node)), None)
    focus = as_phrase(_without_connectives(clause, sentence.following(clause.last_verb)))
    if not clause.is_copular or not linker or not focus:
        return []
    if focus.opener.category not in ("DET", "PROPN", "PRON", "NUM"):
        return []
    previous = sentence.previous(linker)
    if not previous.is_punctuation and previous.category not in ("CCONJ", "ADV"):
        return []
    if any(node.is_finite for node in sentence.between(linker, clause.finite)):
        return []
    finite = _make_finite(clause, linker)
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
    focus = as_phrase(_without_connectives(clause, sentence.following(clause.last_verb)))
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


def _opens_free_relative(sentence: Sentence, node: Node) -> bool:
    previous = sentence.previous(node)
    opens_clause = previous.is_punctuation or previous.category in ("CCONJ", "SCONJ", "ADV")
    has_che = node.key in FREE_RELATIVE_HEADS and sentence.next(node).key in CHE
    return opens_clause and (has_che or node.key == "chi")


def _opens_infinitive(sentence: Sentence, node: Node) -> bool:
    following = sentence.next(node)
    if following.key == "non":
        following = sentence.next(following)
    return node.key in ("a", "ad") and following.is_infinitive


def _focus_and_linker(clause: Clause) -> tuple[Phrase | None, Node | None]:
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
        if node.key in CHE or _opens_infinitive(sentence, node):
            return as_phrase(_without_connectives(clause, _without_filler(rest[:at]))), node
    return None, None


def _without_filler(nodes: list[Node]) -> list[Node]:
    """`È l'istinto la cosa che conta` says no more than `È l'istinto che conta`."""
    keys = [node.key for node in nodes]
    for filler in FILLERS:
        kept = nodes[: -len(filler)]
        if kept and keys[len(kept) :] == filler and kept[-1].category in (*NOMINAL, "ADJ"):
            return kept
    return nodes


def _without_connectives(clause: Clause, nodes: list[Node]) -> list[Node]:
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


def _is_focus(clause: Clause, focus: Phrase) -> bool:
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
    if _is_adverbial(focus):
        return True
    # `È questo il luogo che amo` has a subject and a predicate.
    after_opener = clause.sentence.next(focus.opener)
    if focus.opener.key.startswith("quest") and after_opener.has("Definite", "Def"):
        return False
    is_indefinite = focus.opener.has("Definite", "Ind") or focus.opener.key in ("uno", "qualcosa")
    is_named = focus.opener.category in ("DET", "PROPN", "PRON", "NUM")
    return is_named and (is_stressed or not (is_indefinite or focus.opener.key.startswith("quell")))


def _is_adverbial(focus: Phrase) -> bool:
    opener = focus.opener
    if opener.category == "ADP" or opener.key == "quando" or opener.has("VerbForm", "Ger"):
        return True
    has_adverb = any(node.key in ADVERBS_IN_FOCUS for node in focus.nodes[:2])
    return has_adverb and (focus.is_adverb or focus.opener.key in ADVERBS_IN_FOCUS)


def _finite_after(sentence: Sentence, linker: Node) -> Node | None:
    """The verb of the clause that `che` opens, and not that of an aside within it."""
    finites = [node for node in sentence.following(linker) if node.is_finite]
    for finite in finites:
        clause = clause_of(sentence, finite)
        if clause.linker in (linker, None):
            return finite
    return finites[0] if finites else None


def _make_finite(copular: Clause, linker: Node) -> Node | None:
    """Gives the infinitive after `a`, and any joined to it, the tense of the copula."""
    sentence = copular.sentence
    infinitive = next(
        node for node in sentence.nodes[sentence.place(linker) :] if node.is_infinitive
    )
    finite = _conjugate_like(copular, infinitive)
    if finite:
        for conjunct in sentence.dependents(infinitive, "conj"):
            marker = sentence.previous(conjunct)
            is_finite = conjunct.is_infinitive and _conjugate_like(copular, conjunct)
            if is_finite and marker.key in ("a", "ad"):
                sentence.drop(marker)
    return finite


def _conjugate_like(copular: Clause, verb: Node) -> Node | None:
    """The finite verb that it makes, if it can."""
    if copular.finite.key not in conjugation.COPULAS:
        return None
    tense, is_plural = conjugation.COPULAS[copular.finite.key]
    parts = spelling.enclitics(verb)
    infinitive = parts.verb if parts else verb.key
    clitics = [clitic for clitic in (parts.first, parts.last) if clitic] if parts else []
    is_perfect = copular.last_verb.is_participle
    if is_perfect:
        takes_essere = infinitive in conjugation.UNACCUSATIVES or bool({"si", "se"} & {*clitics})
        auxiliary = "essere" if takes_essere else "avere"
        finite_form = conjugation.conjugate(auxiliary, tense, is_plural=is_plural)
        participle = conjugation.conjugate(infinitive, "participle", is_plural=False)
        if not participle or not finite_form:
            return None
        # With `essere` it agrees with the subject, as `stata` did.
        verb.form = participle[:-1] + copular.last_verb.key[-1] if takes_essere else participle
        verb.features = {"VerbForm": "Part"}
        finite = Node(finite_form, auxiliary, "AUX", relation="aux", head=verb)
        copular.sentence.put_before(verb, [finite])
    else:
        finite_form = conjugation.conjugate(infinitive, tense, is_plural=is_plural)
        if not finite_form:
            return None
        finite, verb.form = verb, finite_form
    finite.features = {**copular.finite.features, "VerbForm": "Fin"}
    proclitics = [Node(clitic, category="PRON", relation="expl", head=verb) for clitic in clitics]
    copular.sentence.put_before(finite, proclitics)
    return finite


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
    if _is_adverbial(focus) and not subjects.is_existential(copular):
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
    sentence: Sentence, focus: Phrase, finite: Node, *, has_subject: bool
) -> list[Rule]:
    if focus.opener.key == "per" and REASONS & {node.key for node in focus.nodes}:
        return []
    applied = [] if has_subject else subjects.restore_subject(sentence, finite, ends_clause=True)
    inner = clause_of(sentence, finite)
    follows_verb = focus.last.key in ("così", "allora") and not inner.is_copular
    anchor = inner.last_verb if follows_verb else moves.adjunct_place(inner, passes_objects=False)
    moves.put_back(inner, focus, anchor, "obl")
    return applied
