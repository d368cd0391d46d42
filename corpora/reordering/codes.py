"""The rules that a proposal can name. Their values are stored, so they never change."""

from enum import StrEnum


class Rule(StrEnum):
    CLEFT = "cleft"
    PSEUDO_CLEFT = "pseudo_cleft"
    PRESENTATIONAL = "presentational"
    LEFT_DISLOCATION = "left_dislocation"
    RIGHT_DISLOCATION = "right_dislocation"
    FRONTED_COMPLEMENT = "fronted_complement"
    FRONTED_PREDICATE = "fronted_predicate"
    FRONTED_ADJUNCT = "fronted_adjunct"
    POSTVERBAL_SUBJECT = "postverbal_subject"
    FRONTED_QUOTATION = "fronted_quotation"
    SPLIT_VERB = "split_verb"
    AUXILIARY_INVERSION = "auxiliary_inversion"
    PARENTHETICAL = "parenthetical"
    POSTPONED_OBJECT = "postponed_object"
    FRONTED_MODIFIER = "fronted_modifier"

    @property
    def label(self) -> str:
        return LABELS[self]


LABELS = {
    Rule.CLEFT: "cleft undone",
    Rule.PSEUDO_CLEFT: "pseudo-cleft undone",
    Rule.PRESENTATIONAL: "presentational clause undone",
    Rule.LEFT_DISLOCATION: "left dislocation undone",
    Rule.RIGHT_DISLOCATION: "right dislocation undone",
    Rule.FRONTED_COMPLEMENT: "complement put after its verb",
    Rule.FRONTED_PREDICATE: "predicate put after its verb",
    Rule.FRONTED_ADJUNCT: "adjunct put at the end of its clause",
    Rule.POSTVERBAL_SUBJECT: "subject put before its verb",
    Rule.FRONTED_QUOTATION: "quotation put after its verb of saying",
    Rule.SPLIT_VERB: "auxiliary and verb put together",
    Rule.AUXILIARY_INVERSION: "subject put before its auxiliary",
    Rule.POSTPONED_OBJECT: "object put next to its verb",
    Rule.FRONTED_MODIFIER: "modifier put after its noun or adjective",
    Rule.PARENTHETICAL: "parenthetical taken from between subject and verb",
}
