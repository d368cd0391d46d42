"""How a set's sentences were written at the desk, for a report's methods."""

from django.db.models import Count, F, Q

from corpora.models import Sentence, SentenceSet


def count(sentence_set: SentenceSet) -> dict[str, int]:
    """Of its present sentences, so that a draft which was edited later counts as edited."""
    current = Sentence.objects.filter(item__sentence_set=sentence_set, retired_at=None)
    has_no_draft = Q(offered_draft="")
    is_unchanged = Q(offered_draft=F("text"))
    return current.exclude(offered_draft=None).aggregate(
        unchanged=Count("pk", filter=is_unchanged),
        edited=Count("pk", filter=~is_unchanged & ~has_no_draft),
        without_draft=Count("pk", filter=has_no_draft),
    )
