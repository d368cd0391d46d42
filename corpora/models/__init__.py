from corpora.models.desk import Acceptance, Parse, Tree
from corpora.models.frequencies import Banding, FormCount, ListUpload
from corpora.models.sentences import Analysis, Band, Item, Sentence, SentenceSet, Target
from corpora.models.uploads import ImportReceipt, PendingItem, Upload

__all__ = [
    "Acceptance",
    "Analysis",
    "Band",
    "Banding",
    "FormCount",
    "ImportReceipt",
    "Item",
    "ListUpload",
    "Parse",
    "PendingItem",
    "Sentence",
    "SentenceSet",
    "Target",
    "Tree",
    "Upload",
]
