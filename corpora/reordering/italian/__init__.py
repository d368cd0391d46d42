"""The rules for Italian."""

from corpora.reordering import adjuncts
from corpora.reordering.italian import clefts, dislocations, inversions, verse

TIERS = (
    (
        clefts.cleft,
        clefts.reversed_cleft,
        clefts.cleft_question,
        clefts.pseudo_cleft,
        dislocations.left_dislocation,
        dislocations.right_dislocation,
        verse.split_verb,
        verse.fronted_infinitive,
    ),
    (clefts.presentational, inversions.fronted_object),
    (inversions.verbless_predicate, inversions.fronted_predicate, inversions.postverbal_subject),
    (adjuncts.reporting_aside,),
    (adjuncts.parenthetical, adjuncts.postponed_object, verse.fronted_modifier),
    (adjuncts.fronted_adjunct,),
)
