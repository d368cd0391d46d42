"""English reported speech that comes before its verb of saying."""

from corpora.reordering.clauses import Clause, clause_of
from corpora.reordering.codes import Rule
from corpora.reordering.nodes import NOMINAL, Node, comma
from corpora.reordering.phrases import Phrase, as_phrase, trimmed
from corpora.reordering.sentence import ParsedSentence

QUOTATION_MARKS = frozenset("\"“”‘’'`")
OPENING_MARKS = str.maketrans("”’", "“‘")


def fronted_quotation(sentence: ParsedSentence) -> list[Rule]:
    """`“We won,” said Ann.` → `Ann said, “We won.”`, and `It rose, he said` → `He said it rose`."""
    # The tagger takes `said` for a participle when no subject comes before it.
    for verb in [node for node in sentence.nodes if node.is_finite or node.key == "said"]:
        if applied := _put_report_first(clause_of(sentence, verb)):
            return applied
    return []


def _put_report_first(clause: Clause) -> list[Rule]:
    sentence = clause.sentence
    first = clause.subject.first if clause.subject else clause.verbs[0]
    said = sentence.nodes[: sentence.place(first)]
    if not _ends_in_break(said) or not _reports(clause, said):
        return []
    report = trimmed(_report(clause, first))
    speaker = None if clause.subject else _speaker(clause, report)
    if not clause.subject and not speaker:
        return []
    if speaker:
        predicate = [node for node in report if node not in speaker.nodes]
        report = [*speaker.nodes, *_closing_comma(speaker), *predicate]
    _take_stop_out_of_title(sentence, report)
    report = [node for node in report if node is not sentence.nodes[-1] or not node.is_stop]
    sentence.put_before(said[0], report)
    if _is_direct(said):
        _punctuate_quotation(sentence, report, said)
    else:
        _punctuate_indirect_speech(clause, report, said)
    return [Rule.FRONTED_QUOTATION, *([Rule.POSTVERBAL_SUBJECT] if speaker else [])]


def _is_quotation_mark(node: Node) -> bool:
    return set(node.form) <= QUOTATION_MARKS


def _ends_in_break(said: list[Node]) -> bool:
    return len(said) > 1 and (said[-1].is_comma or _is_quotation_mark(said[-1]))


def _reports(clause: Clause, said: list[Node]) -> bool:
    """Whether the verb is one of saying, with nothing said after it."""
    if any(phrase.relation in ("ccomp", "xcomp") and phrase.is_clause for phrase in clause.after):
        return False
    is_saying = clause.last_verb.lemma in clause.vocabulary.verbs_of_saying
    has_complement = any(node.relation == "ccomp" and node.head is clause.head for node in said)
    if _is_quotation_mark(said[-1]):
        is_closing = not clause.sentence.is_opening_mark(said[-1])
        return is_closing and (is_saying or has_complement)
    is_last = not any(node.is_finite for node in clause.sentence.following(clause.last_verb))
    is_aside = clause.head.relation == "parataxis" and is_last
    return is_saying and (has_complement or is_aside)


def _report(clause: Clause, first: Node) -> list[Node]:
    """The reporting clause, up to the sentence's end or to where the quotation goes on."""
    sentence = clause.sentence
    nodes = [first, *sentence.following(first)]
    for at, node in enumerate(nodes):
        if at and nodes[at - 1].is_comma and _is_quotation_mark(node):
            return nodes[:at]
    return nodes


def _speaker(clause: Clause, report: list[Node]) -> Phrase | None:
    """The subject after the verb, with whatever describes it: `said Ann, our chair`."""
    rest = [node for node in report if node not in clause.verbs]
    for phrase in clause.after[1:]:
        is_adjunct = phrase.relation in ("obl", "advcl") and phrase.head.head is clause.head
        if is_adjunct and phrase.first in rest:
            return as_phrase(rest[: rest.index(phrase.first)])
    return as_phrase(rest)


def _closing_comma(speaker: Phrase) -> list[Node]:
    return [comma()] if any(node.is_comma for node in speaker.nodes) else []


def _punctuate_quotation(sentence: ParsedSentence, report: list[Node], said: list[Node]) -> None:
    """A comma leads into the quotation, and the full stop goes inside it."""
    closing = [node for node in said[-3:] if _is_quotation_mark(node) or node.is_comma]
    lead_in = [comma()]
    if not any(_is_quotation_mark(node) for node in said[:-2]):
        # The quotation began in an earlier sentence.
        mark = "".join(node.form for node in closing if not node.is_comma).translate(OPENING_MARKS)
        lead_in.append(Node(mark, category="PUNCT", clings_right=True, capitalises_next=True))
    sentence.put_after(report[-1], lead_in)
    last_said = said[-len(closing) - 1] if len(said) > len(closing) else said[0]
    rest = sentence.nodes[sentence.place(said[-1]) + 1 :]
    goes_on = len(rest) > 2 and rest[0].is_comma and _is_quotation_mark(rest[1])
    if goes_on and said[-1].partner and rest[1].partner:
        # The two halves become one quotation.
        opening, final = said[-1].partner, rest[1].partner
        sentence.drop(*closing, *rest[:2])
        opening.partner, final.partner = final, opening
        return
    sentence.drop(*[node for node in closing if node.is_comma])
    if rest and rest[0].form == ".":
        if last_said.is_stop:
            sentence.drop(rest[0])
        elif last_said in sentence.nodes:
            sentence.put_after(last_said, rest[:1])


def _is_direct(said: list[Node]) -> bool:
    """Not if only its last words are quoted."""
    opening = said[-1].partner
    return _is_quotation_mark(said[-1]) and opening in (None, said[0])


def _take_stop_out_of_title(sentence: ParsedSentence, report: list[Node]) -> None:
    """The stop of `wrote Leopold in "Almanac."` ends the sentence, so it stays behind."""
    last = sentence.nodes[-1]
    if last in report and sentence.previous(last).is_stop:
        sentence.put_after(last, [sentence.previous(last)])


def _punctuate_indirect_speech(clause: Clause, report: list[Node], said: list[Node]) -> None:
    sentence = clause.sentence
    sentence.drop(*[node for node in said[-2:] if node.is_comma])
    # With no `that`, a phrase at the join could belong to either clause.
    opens_with_subject = said[0].category in (*NOMINAL, "DET", "ADJ")
    if report[-1] is not clause.last_verb or not opens_with_subject:
        sentence.put_after(report[-1], [Node("that", "that", "SCONJ", head=clause.head)])
