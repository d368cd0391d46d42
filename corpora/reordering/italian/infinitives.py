"""The infinitive of a cleft made the main verb: `è lui a dirlo` → `lui lo dice`."""

from corpora.reordering.clauses import Clause
from corpora.reordering.italian import conjugation, spelling
from corpora.reordering.nodes import Node


def make_finite(copular: Clause, linker: Node) -> Node | None:
    """Gives the infinitive after `a`, and any joined to it, the tense of the copula."""
    sentence = copular.sentence
    rest = sentence.nodes[sentence.place(linker) :]
    infinitive = next(node for node in rest if node.is_infinitive)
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
