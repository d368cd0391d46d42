from annotation.models.judgements import Change, Judgement, Ruling
from annotation.models.plans import LeftOut, Plan, Summary
from annotation.models.queue import Assignment, Item, Purpose
from annotation.models.suggestions import Suggestion

__all__ = [
    "Assignment",
    "Change",
    "Item",
    "Judgement",
    "LeftOut",
    "Plan",
    "Purpose",
    "Ruling",
    "Suggestion",
    "Summary",
]
