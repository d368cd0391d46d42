from django.db import models

from corpora.designs import LONGEST_NAME
from corpora.models.sentences import Item, Sentence


class Tree(models.Model):
    """The dependency tree that a treebank gave for this very text."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, related_name="tree")
    # The sentence's token lines, as the file had them.
    conllu = models.TextField()


class Parse(models.Model):
    """The parser's tree, for a sentence that was shown at the writing desk and has no `Tree`."""

    transient = True

    sentence = models.OneToOneField(Sentence, models.CASCADE, related_name="parse")
    # The fields of each `reordering.tokens.Token`. Empty if the pipeline has no parser.
    tokens = models.JSONField()
    # With its version.
    parser = models.CharField(max_length=300)


class AcceptanceQuerySet(models.QuerySet["Acceptance"]):
    def waiting(self) -> "AcceptanceQuerySet":
        return self.filter(problem="")

    def refused(self) -> "AcceptanceQuerySet":
        return self.exclude(problem="")


class Acceptance(models.Model):
    """A text that was accepted at the writing desk, until a worker has made it a sentence.

    An item has at most one waiting for each variant.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="acceptances")
    variant = models.CharField(max_length=LONGEST_NAME)
    # As it was typed, with any [marks].
    text = models.TextField()
    # The stored text that it takes the place of, or "" if the variant is missing.
    replaces = models.TextField(blank=True)
    # The draft that its writer was shown, or "" if there was none.
    offered_draft = models.TextField(blank=True)
    # What gave that draft its tree, or "" if a treebank did.
    parser = models.CharField(max_length=300, blank=True)
    # Why it could not be stored. It then stays until an admin dismisses it.
    problem = models.TextField(blank=True)

    objects = AcceptanceQuerySet.as_manager()
