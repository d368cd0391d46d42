"""The change that an upload asks for, and the set that it is for."""

import json
from typing import Any

from django.db.models import QuerySet

from corpora import loading
from corpora.changes import ItemEdit, SetChange, editable_fields
from corpora.drafts import Draft
from corpora.extra_columns import split_column
from corpora.files import sentences
from corpora.files.columns import as_lists, columns_in
from corpora.files.formats import LoadedFile, load
from corpora.files.layouts import exports
from corpora.files.options import SETTINGS, Options
from corpora.files.sentences import FileReading
from corpora.models import Sentence, SentenceSet, Upload
from corpora.staleness import own_changes
from studies.errors import Refusal
from studies.models import Study

SAMPLED_PAIRS = 50


def open_sets(study: Study) -> QuerySet[SentenceSet]:
    return study.sets.filter(is_ready=True, archived_at=None).order_by("created_at")


def read_edit(upload: Upload) -> FileReading:
    assert upload.sentence_set and upload.edit
    try:
        return FileReading(change=read_item_edit(ItemEdit(**upload.edit), upload.sentence_set))
    except Refusal as refusal:
        return FileReading(problems=[str(refusal)])


def read_item_edit(edit: ItemEdit, into: SentenceSet) -> SetChange:
    item = into.items.get(code=edit.code)
    if item.retired_at:
        raise Refusal(f"This {into.design.item_noun} has been removed from the set.")
    [stored] = loading.load([item], with_words=False)
    usual_brackets = "text" if into.study.pipeline else "only"
    reads_marks = (into.import_options.get("brackets") or usual_brackets) != "text"
    own_changes(edit.wanted(), edit.seen, editable_fields(stored, into.design))
    return edit.as_change(stored, into.design, reads_marks=reads_marks)


class UploadedFile:
    """Reads it as its set's earlier files were read, wherever a person has not chosen otherwise."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        with upload.file.open("rb") as file:
            self.data = file.read()
        # By encoding and header's row, which are all that can change how it is parsed.
        self.parsed: dict[tuple[str, int | None], LoadedFile | Refusal] = {}
        # By the options and the columns that each took from a set.
        self.readings: dict[str, FileReading] = {}

    def read_for(self, into: SentenceSet | None, most_rows: int | None = None) -> FileReading:
        remembered = self.remembered_by(into)
        options = self._options(remembered)
        file = self._load(options)
        if isinstance(file, Refusal):
            return FileReading(problems=[str(file)])
        stored_columns = _stored_columns(into, file.table.columns) if into else {}
        key = json.dumps([remembered, stored_columns], sort_keys=True)
        if key in self.readings:
            return self.readings[key]
        reading = sentences.read_loaded(file, options, most_rows, stored_columns=stored_columns)
        if reading.is_whole:
            self.readings[key] = reading
        return reading

    def _options(self, remembered: dict[str, Any]) -> Options:
        return Options(language=self.upload.study.language, **remembered | self.upload.options)

    def _load(self, options: Options) -> LoadedFile | Refusal:
        key = options.encoding, options.header_row
        if key not in self.parsed:
            try:
                self.parsed[key] = load(self.upload.file_name, self.data, options)
            except Refusal as refusal:
                self.parsed[key] = refusal
        return self.parsed[key]

    def remembered_by(self, into: SentenceSet | None) -> dict[str, Any]:
        """Those of the set's options that suit this file and would change how it is read."""
        if into is None:
            return {}
        of_the_set = [setting.name for setting in SETTINGS.values() if setting.is_of_the_set]
        options = {
            name: value
            for name, value in into.import_options.items()
            if name not in (*self.upload.options, *of_the_set) and value != getattr(Options(), name)
        }
        if not options or into.import_digest == self.upload.digest:
            return options
        file = self._load(self._options({}))
        if isinstance(file, Refusal) or exports.design_of(file):
            # An export's text is already as it is stored.
            return {}
        chosen_columns = set(columns_in(as_lists(options.get("roles", {}))))
        if not chosen_columns or not chosen_columns <= set(file.table.columns):
            options.pop("roles", None)
        return lasting(options)

    def find_set(self) -> SentenceSet | None:
        """The set that has, or once had, most of the file's first sentences, and at least half."""
        best, best_share = None, 0.5
        for candidate in open_sets(self.upload.study):
            drafts = self.read_for(candidate, most_rows=SAMPLED_PAIRS).drafts
            if (share := _share_known(candidate, drafts[:SAMPLED_PAIRS])) >= best_share:
                best, best_share = candidate, share
        return best


def lasting(options: dict[str, Any]) -> dict[str, Any]:
    """Without those that say how one file was saved."""
    passing = [setting.name for setting in SETTINGS.values() if setting.is_of_one_file]
    return {name: value for name, value in options.items() if name not in passing}


def _stored_columns(into: SentenceSet, in_file: list[str]) -> dict[str, list[str]]:
    """Those of the file's columns that the set has, by what they are about."""
    of_sentences = {split_column(name, into.design.variants)[0] for name in into.columns}
    levels = {"word": into.word_columns, "region": into.region_columns, "sentence": of_sentences}
    return {level: [name for name in in_file if name in names] for level, names in levels.items()}


def _share_known(sentence_set: SentenceSet, drafts: list[Draft]) -> float:
    texts = {text for draft in drafts for text in draft.texts().values()}
    known = Sentence.objects.filter(item__sentence_set=sentence_set, text__in=texts)
    return known.values("text").distinct().count() / max(len(texts), 1)
