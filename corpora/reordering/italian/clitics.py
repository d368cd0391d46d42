"""Italian clitics: finding them, and mending the verb that loses one."""

from dataclasses import dataclass

from corpora.reordering.clauses import Clause
from corpora.reordering.italian import conjugation, spelling
from corpora.reordering.nodes import Node, words
from corpora.reordering.phrases import Phrase

# The gender and number of each object clitic.
OBJECT_CLITICS = {
    "lo": ("Masc", "Sing"),
    "la": ("Fem", "Sing"),
    "l'": (None, "Sing"),
    "li": ("Masc", "Plur"),
    "le": ("Fem", "Plur"),
}
SUBJECT_PRONOUNS = words("io tu egli ella esso essa essi esse noi voi lui lei loro")


@dataclass(frozen=True)
class Clitic:
    # `lo` for glielo, and `ne` for n'.
    form: str
    # The clitic's own node, or the verb that it is written with.
    node: Node
    # The verb that it completes.
    verb: Node

    @property
    def is_enclitic(self) -> bool:
        return self.node.is_verb


def clitics_of(clause: Clause) -> list[Clitic]:
    sentence = clause.sentence
    found = []
    for node in sentence.span(clause.verbs[0], clause.finite)[:-1]:
        form = {"n'": "ne", "c'": "ci"}.get(node.key, node.key.removeprefix("glie"))
        found.append(Clitic(form, node, clause.last_verb))
    # An infinitive further on may have it: `è facile ritrovarlo`.
    for node in sentence.following(clause.finite):
        is_object = node.category == "NOUN" and not clause.is_copular
        opens_clause = node.is_finite or node.category == "CCONJ" or node.key == "per"
        if is_object or opens_clause or node.is_comma:
            break
        parts = spelling.enclitics(node) if node.is_verb else None
        if parts and parts.last:
            following = sentence.next(node)
            is_auxiliary = parts.verb == "avere" and following.is_participle
            found.append(Clitic(parts.last, node, following if is_auxiliary else node))
    return found


def agrees_with(clitic: Clitic, phrase: Phrase) -> bool:
    gender, number = OBJECT_CLITICS[clitic.form]
    if phrase.head.key == "ciò":
        return number == "Sing"
    if phrase.head.key in SUBJECT_PRONOUNS and phrase.relation == "nsubj":
        return False
    has_gender = gender is None or phrase.feature("Gender") in (gender, None)
    return has_gender and (phrase.feature("Number") in (number, None) or phrase.number == number)


def make_impersonal_verb_agree(clause: Clause, phrase: Phrase) -> None:
    """`I libri li si legge` → `Si leggono i libri`."""
    finite = clause.finite
    is_impersonal = clause.sentence.previous(finite).key == "si"
    if is_impersonal and phrase.feature("Number") == "Plur" and finite.has("Tense", "Pres"):
        finite.form = conjugation.conjugate(finite.lemma, "present", is_plural=True) or finite.form


def drop_clitic(clause: Clause, clitic: Clitic) -> None:
    """A participle that agreed with the clitic stops agreeing."""
    parts = spelling.enclitics(clitic.node) if clitic.is_enclitic else None
    if parts:
        clitic.node.form = parts.without_last
        # `averla trovata` → `avere trovato`.
        if clitic.verb is not clitic.node:
            clitic.verb.form = clitic.verb.form[:-1] + "o"
        return
    is_reflexive = clause.sentence.previous(clitic.node).key in spelling.CLITICS_ALONE
    spelling.drop_proclitic(clause.sentence, clitic.node)
    participle = next((node for node in clause.verbs if node.is_participle), None)
    if not participle or clitic.form not in (*OBJECT_CLITICS, "ne"):
        return
    if clause.finite.lemma == "avere":
        participle.form = participle.form[:-1] + "o"
    elif is_reflexive and clitic.form != "ne":
        participle.form = participle.form[:-1] + _subjects_ending(clause)


def _subjects_ending(clause: Clause) -> str:
    is_feminine = clause.subject is not None and clause.subject.feature("Gender") == "Fem"
    singular, plural = "ae" if is_feminine else "oi"
    return plural if clause.finite.has("Number", "Plur") else singular
