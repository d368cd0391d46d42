"""The rules for English."""

from corpora.reordering import adjuncts
from corpora.reordering.english import auxiliaries, clefts, inversions, quotations, topics

TIERS = (
    (adjuncts.reporting_aside,),
    (quotations.fronted_quotation,),
    (clefts.cleft, clefts.pseudo_cleft),
    (auxiliaries.auxiliary_inversion,),
    (inversions.copular_inversion, inversions.locative_inversion),
    (topics.left_dislocation, topics.topicalisation),
    (adjuncts.fronted_adjunct,),
    (adjuncts.parenthetical, adjuncts.postponed_object),
)
