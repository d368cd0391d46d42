"""Sentences that each fill one cell, with any brackets, example numbers or CoNLL-U tokens."""

from corpora.accents import restore_accents
from corpora.drafts import Draft
from corpora.extra_columns import variant_column
from corpora.files import conllu
from corpora.files.examples import ExampleReader
from corpora.files.layouts.items import Items, new_draft
from corpora.files.layouts.source import FileRecord
from corpora.limits import checked_text
from corpora.marking import read_marks
from corpora.sentence_drafts import SentenceDraft
from corpora.text import visible

# The extra columns for what is moved out of an article's examples.
EXAMPLE, ACCEPTABILITY = "example", "acceptability"


class SentenceReader:
    def __init__(self, items: Items) -> None:
        self.items = items
        self.source = items.source
        self.options = items.source.options
        self.examples = ExampleReader()

    def draft(self, record: FileRecord, cells: dict[str, str], extra: dict[str, str]) -> Draft:
        """`cells` has the row's sentences, by variant."""
        draft = new_draft(record, {}, extra)
        tokens = record.cells.get(conllu.TOKENS, "")
        texts = {variant: checked_text(cell) for variant, cell in cells.items()}
        if self.options.example_numbers and not tokens:
            texts = self.without_example_numbers(texts, draft)
        draft.sentences = {
            variant: self.sentence(text, tokens) for variant, text in texts.items() if text
        }
        return draft

    def sentence(self, text: str, tokens: str) -> SentenceDraft:
        text = self.source.mend(text)
        sentence = SentenceDraft(text) if self.options.brackets == "text" else read_marks(text)
        if tokens:
            tokens = restore_accents(visible(tokens)) if self.options.accents else visible(tokens)
            sentence.words = conllu.locate_words(sentence.text, tokens)
            if sentence.words and conllu.has_tree(tokens):
                sentence.tree = tokens
        return sentence

    def without_example_numbers(self, texts: dict[str, str], draft: Draft) -> dict[str, str]:
        """Moves each text's number and star into the draft."""
        examples = {variant: self.examples.split(text) for variant, text in texts.items()}
        is_wide = len(texts) > 1
        # The id alone cannot say which number each of two sentences had.
        keeps_numbers = self.items.has_ids or is_wide or self.items.names_variants
        for variant, example in examples.items():
            moved = {ACCEPTABILITY: example.acceptability}
            if keeps_numbers:
                moved[EXAMPLE] = example.number
            for name, value in moved.items():
                # Never over a column of the file's own.
                column = f"{name} in the text" if name in self.source.columns else name
                self.items.added_columns.add(column)
                if value:
                    draft.extra[variant_column(column, variant) if is_wide else column] = value
        if not self.items.has_ids:
            draft.code = next((each.number for each in examples.values() if each.number), "")
        return {variant: example.text for variant, example in examples.items()}
