from typing import Any

from django.db import models
from django.utils import timezone

from corpora import bands
from corpora.designs import LONGEST_NAME, PAPER, Design
from corpora.limits import LONGEST_LABEL, LONGEST_TITLE
from corpora.masking import Masking
from corpora.words import CONTENT
from studies.models import Study

# Among a set's taggers, it stands for a file that came with its words analysed.
GIVEN_ANALYSES = "the file's own analyses"


class Band(models.TextChoices):
    HIGH = "high"
    LOW = "low"
    VERY_LOW = "very_low", "Very low"
    RARE = "rare"


def content_categories() -> list[str]:
    return list(CONTENT)


def paper_design() -> dict[str, Any]:
    return PAPER.as_json()


class SentenceSet(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="sets")
    name = models.CharField(max_length=LONGEST_TITLE)
    credit = models.TextField(blank=True)
    # As `Design.as_json` writes it. Use `design`.
    stored_design = models.JSONField(default=paper_design)
    # The present name of each variant that was renamed, by a name that its files may still use.
    former_names = models.JSONField(default=dict)
    # The two parts of its `masking`.
    categories = models.JSONField(default=content_categories)
    masked_regions = models.JSONField(default=list)
    # What analysed its words, with the version, for a report's methods section.
    tagger = models.CharField(max_length=300, blank=True)
    # False until its first import is whole: nothing may be predicted before.
    is_ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True)
    # Rises with each change, which outdates a preview.
    version = models.PositiveIntegerField(default=0)
    # What its current items have, kept here so that no page has to go through them.
    item_count = models.PositiveIntegerField(default=0)
    target_count = models.PositiveIntegerField(default=0)
    domains = models.JSONField(default=list)
    structures = models.JSONField(default=list)
    regions = models.JSONField(default=list)
    # The keys of `Item.extra`, in the file's order.
    columns = models.JSONField(default=list)
    # Likewise for the cells in `Analysis.cells`.
    word_columns = models.JSONField(default=list)
    region_columns = models.JSONField(default=list)
    # The fields of `files.options.Options` that its files were read with, and the last one's hash.
    import_options = models.JSONField(default=dict)
    import_digest = models.CharField(max_length=64, blank=True, default="")

    @property
    def work(self) -> str:
        return f"set-{self.pk}"

    @property
    def design(self) -> Design:
        return Design.from_json(self.stored_design)

    @design.setter
    def design(self, design: Design) -> None:
        self.stored_design = design.as_json()

    @property
    def has_given_analyses(self) -> bool:
        return GIVEN_ANALYSES in self.tagger.split("; ")

    def add_taggers(self, *names: str) -> None:
        """Each of `names` may be several, with semicolons between them."""
        listed = "; ".join([self.tagger, *names]).split("; ")
        self.tagger = "; ".join(dict.fromkeys(filter(None, listed)))[:300]

    def variants_in_use(self) -> list[str]:
        """Those in which it has a sentence, or had one in an item that was removed."""
        sentences = Sentence.objects.filter(item__sentence_set=self)
        is_latest = models.Q(retired_at=None) | models.Q(retired_at=models.F("item__retired_at"))
        latest = sentences.filter(is_latest)
        return [name for name in self.design.variants if latest.filter(variant=name).exists()]

    @property
    def masking(self) -> Masking:
        return Masking(tuple(self.categories), tuple(self.masked_regions))

    @masking.setter
    def masking(self, masking: Masking) -> None:
        self.categories, self.masked_regions = list(masking.categories), list(masking.regions)


class Item(models.Model):
    """One id of a set, with a sentence in some or all of its variants. With two, it is a pair."""

    sentence_set = models.ForeignKey(SentenceSet, models.CASCADE, related_name="items")
    code = models.CharField(max_length=LONGEST_LABEL)
    position = models.PositiveIntegerField()
    domain = models.CharField(max_length=LONGEST_LABEL)
    structures = models.JSONField(default=list)
    extra = models.JSONField(default=dict)
    # As `Draft.former_links`.
    former_links = models.JSONField(default=list)
    # Its place in the set's seeded grading order, stratified by domain. Sort by (draw, position).
    draw = models.FloatField()
    retired_at = models.DateTimeField(null=True)
    target_count = models.PositiveIntegerField(default=0)
    # For search and filters: its id and texts, folded; and its bands, structures and regions.
    search = models.TextField(blank=True)
    tags = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence_set", "code"], name="one_pair")]
        indexes = [
            models.Index(
                fields=["sentence_set", "retired_at", "position", "domain", "target_count"],
                name="pairs_in_order",
            )
        ]


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def with_desk_data(self) -> "SentenceQuerySet":
        """Those that have a treebank's tree, or were written at the writing desk."""
        return self.filter(models.Q(tree__isnull=False) | models.Q(offered_draft__isnull=False))


class Sentence(models.Model):
    """The text never changes: an edit retires this row and its targets, and adds a revision."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="sentences")
    # One of the names in its set's design.
    variant = models.CharField(max_length=LONGEST_NAME)
    revision = models.PositiveIntegerField(default=1)
    text = models.TextField()
    # The name, start and end of each, in order.
    regions = models.JSONField(default=list)
    # Words, without punctuation.
    tokens = models.PositiveIntegerField(default=0)
    # Null unless it, or the sentence that it is an edit of, was written at the writing desk. Then
    # it is the draft that its writer was shown, or "" if there was none.
    offered_draft = models.TextField(null=True)  # noqa: DJ001
    retired_at = models.DateTimeField(null=True)

    objects = SentenceQuerySet.as_manager()


class Analysis(models.Model):
    """All of a sentence's words, masked or not. Its targets follow from these."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, related_name="analysis")
    # As `words.dump_words` writes them.
    words = models.TextField()
    # `SentenceDraft.applied_marks`, as JSON.
    marks = models.TextField(default="[]")
    # The researcher's columns on its words and regions, as `SentenceDraft.dump_cells` writes them.
    cells = models.TextField(blank=True, default="")


class TargetQuerySet(models.QuerySet["Target"]):
    def current(self) -> "TargetQuerySet":
        return self.filter(retired_at=None)


class Target(models.Model):
    """Never deleted or moved, since judgements point here. Unmasking a word retires it."""

    sentence_set = models.ForeignKey(SentenceSet, models.CASCADE, related_name="targets")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="targets")
    # Offsets in code points: sentence.text[start:end] == word.
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    word = models.TextField()
    lemma = models.TextField()
    # Universal Dependencies: NOUN, and Gender=Fem|Number=Plur.
    category = models.CharField(max_length=8)
    morphology = models.TextField(blank=True)
    # In a corpus of the size that the study's bands are for, whatever its source.
    # Where no source can speak for the word, it is null, and the band and its source are empty.
    count = models.PositiveBigIntegerField(null=True)
    band = models.CharField(max_length=8, choices=Band, blank=True)
    band_source = models.CharField(max_length=120)
    # Shared by an item's current targets that are the same word, at most one in each variant.
    alignment = models.PositiveIntegerField(default=0)
    # The name of the region that it is in, if any.
    region = models.TextField(blank=True, default="")
    retired_at = models.DateTimeField(null=True)

    objects = TargetQuerySet.as_manager()

    @property
    def mark(self) -> str:
        return bands.MARKS.get(self.band, "")
