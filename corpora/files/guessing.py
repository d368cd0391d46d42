"""Which column is which, where the headers or the cells make it plain."""

from collections.abc import Callable, Sequence
from statistics import median

from rapidfuzz.fuzz import token_sort_ratio

from corpora import numeric
from corpora.designs import CANONICAL, NON_CANONICAL
from corpora.files import conllu, run_ons
from corpora.files.columns import (
    FURTHER_HEADERS,
    HEADERS,
    PAPER_LABELS,
    WIDE_ROLES,
    Roles,
)
from corpora.files.guessing_variants import guess_variants
from corpora.files.layouts.blanks import BLANK
from corpora.files.layouts.pieces import without_punctuation
from corpora.files.sample import SampledTable, commonly_repeat
from corpora.files.tables import HEAD_ROWS, Row, heading
from corpora.files.variants import baseline_score
from corpora.text import fold, is_unspaced, tidy

# Out of 100. Variants of one sentence score over this, and a sentence and its translation under.
LEAST_LIKENESS = 60


def guess_roles(columns: Sequence[str], rows: Sequence[Row], chosen: Roles) -> Roles:
    """The `chosen` roles, where an empty list is none, and the others that are plain."""
    sample = SampledTable(columns, rows, chosen)
    for role, names in HEADERS.items():
        sample.give(role, sample.headed(names)[:1])
    if len(columns) == 1 and not sample.of(*WIDE_ROLES):
        sample.give("text", sample.free("id", "domain", "variant", "structures"))
    elif conllu.TOKENS in columns:
        # Whatever its comments say, it has a sentence a row.
        if not _guess_paper_labels(sample):
            guess_variants(sample)
    elif not _guess_variant_columns(sample):
        has_paper_labels = _guess_paper_labels(sample)
        if not has_paper_labels or _has_rows_within_sentences(sample):
            _guess_from_further_headers(sample)
    return {role: found for role, found in sample.roles.items() if found}


def _guess_variant_columns(sample: SampledTable) -> bool:
    """Whether each variant has a column of sentences."""
    paper_columns = sample.of(NON_CANONICAL, CANONICAL)
    if not sample.of(*WIDE_ROLES) and sample.of("text", "word", "context"):
        return False
    is_open = len(paper_columns) < 2 and not sample.chosen.keys() & set(WIDE_ROLES)
    if is_open and (alike := _alike_sentences(sample)):
        sample.give("variants", alike)
    if not sample.of(*WIDE_ROLES):
        return False
    sample.take_back("text", "variant")
    if sample.of("variants") and not sample.of("id"):
        sample.give("id", sample.headed(FURTHER_HEADERS["id"])[:1])
    return True


def _alike_sentences(sample: SampledTable) -> list[str]:
    """Columns that have much the same words, row by row."""
    columns = [
        column
        for column in sample.free(NON_CANONICAL, CANONICAL)
        if sample.mostly(column, _is_several_words) and not numeric.UNNAMED.fullmatch(column)
    ]
    columns = [column for column in columns if not _is_context_header(column)]
    named = [c for c in columns if set(numeric.header_words(c)) & set(HEADERS["text"])]
    if len(named) > 1 and any(map(baseline_score, named)) and not sample.of(*WIDE_ROLES):
        return named
    if len(named) > 1:
        columns = named
    first = (sample.of(NON_CANONICAL, CANONICAL) or columns)[:1]

    def is_like_the_first(column: str) -> bool:
        places = [sample.index[name] for name in (*first, column)]
        cells = [[row[at][:500].lower() for at in places] for row in sample.rows[:HEAD_ROWS]]
        scores = [token_sort_ratio(one, other) for one, other in cells if one and other]
        return bool(scores) and median(scores) >= LEAST_LIKENESS

    alike = list(filter(is_like_the_first, columns))
    return alike if len(alike) > 1 else []


def _guess_paper_labels(sample: SampledTable) -> bool:
    """Whether a column, however it is headed, says canonical or non-canonical."""

    def has_paper_labels(column: str) -> bool:
        labels = {heading(cell[:40]) for cell in sample.first_cells(column)} - {""}
        return bool(labels) and labels <= PAPER_LABELS.keys()

    if not sample.of("variant"):
        columns = sample.free("id", "domain", "structures", "text")
        # A stray `c` or `marked` in a column that is mostly empty names no variant.
        rows = min(len(sample.rows), HEAD_ROWS)
        columns = [column for column in columns if len(sample.first_cells(column)) >= rows / 2]
        sample.give("variant", list(filter(has_paper_labels, columns))[:1])
    return any(map(has_paper_labels, sample.of("variant")))


def _has_rows_within_sentences(sample: SampledTable) -> bool:
    if sample.of("word", "context", "region", "position") or not sample.of("text"):
        return True
    ids = sample.of("id") or sample.headed(FURTHER_HEADERS["id"])[:1] or sample.of("text")
    keys = [key for key in sample.tuples([*ids, *sample.of("variant")]) if key[0]]
    return commonly_repeat(keys)


def _guess_from_further_headers(sample: SampledTable) -> None:
    for column in sample.of("text"):
        if sample.mostly(column, str.isdecimal) and sample.headed(FURTHER_HEADERS["word"]):
            # `sentence` over 1, 2, 3.
            sample.take_back("text")
            sample.give("id", sample.of("id") or [column])
    if not sample.of("id"):
        sample.give("id", sample.headed(FURTHER_HEADERS["id"])[:1])
    _guess_words(sample)
    _guess_regions(sample)
    if not sample.of("text", "word"):
        phrases = [c for c in sample.free() if any(map(_is_several_words, sample.first_cells(c)))]
        if len(phrases) == 1 and sample.mostly(phrases[0], _is_several_words):
            sample.give("text", phrases)
    guess_variants(sample)


def _guess_words(sample: SampledTable) -> None:
    if not sample.of("text"):
        with_blanks = [c for c in sample.free("id") if sample.mostly(c, BLANK.search)]
        sample.give("text", with_blanks[:1])
    texts = sample.of("text")
    if not texts:
        contexts = sorted(filter(_is_context_header, sample.free()), key=_number_in)
        sample.give("context", [c for c in contexts if not sample.mostly(c, numeric.is_number)])
    if sample.of("context") or any(sample.mostly(text, BLANK.search) for text in texts):
        sample.give("word", _words_for_a_gap(sample))
        return
    words = sample.headed(FURTHER_HEADERS["word"])
    if texts and words and _is_unfinished_before(sample, words[0]):
        sample.give("context", texts)
        sample.give("word", words[:1])
        return
    if texts:
        words = [word for word in words if _is_in_text(sample, word, _has_word)]
    sample.give("word", words[:1])
    if sample.of("word"):
        _guess_position(sample)
        sample.give("region", sample.headed(FURTHER_HEADERS["region"])[:1])
    if sample.of("word") and texts:
        openings = [c for c in sample.free("id") if _is_in_text(sample, c, str.startswith)]
        sample.give("context", openings[:1])


def _is_unfinished_before(sample: SampledTable, word: str) -> bool:
    """Whether the sentences stop short of the words in this column, as `He slept in a,bed` does."""
    [text] = sample.of("text")
    if "text" in sample.chosen or any(map(run_ons.SENTENCE_END.search, sample.first_cells(text))):
        return False
    cells = sample.first_cells(word)
    # An `answer` such as yes or no is about a whole sentence.
    is_varied = len(set(cells)) > 2 or heading(word) == "word"
    has_words = is_varied and sample.mostly(word, lambda cell: len(cell) > 1 and cell.isalpha())
    return has_words and not _is_in_text(sample, word, _has_stem_of)


def _has_word(text: str, cell: str) -> bool:
    """The cell may have punctuation that the sentence lacks."""
    bare = without_punctuation(cell, 0, len(cell))
    return (cell[slice(*bare)] if bare else cell) in text


def _has_stem_of(text: str, word: str) -> bool:
    """A column of lemmas, such as `bark` for `barked`, does not continue its sentences."""
    return word[: max(3, len(word) - 3)] in text


def _words_for_a_gap(sample: SampledTable) -> list[str]:
    """One column, or several if their headers set them against each other."""
    if plainly_headed := sample.headed(FURTHER_HEADERS["word"]):
        return plainly_headed[:1]

    def has_words(column: str) -> bool:
        cells = sample.first_cells(column)
        is_varied = len(set(cells)) > len(cells) / 2
        return is_varied and sample.mostly(column, lambda cell: len(cell) > 1 and cell.isalpha())

    columns = list(filter(has_words, sample.free()))
    named = [c for c in columns if set(numeric.header_words(c)) & set(FURTHER_HEADERS["word"])]
    if len(named) > 1:
        return named
    return columns if len(columns) == 1 or any(map(baseline_score, columns)) else named


def _guess_position(sample: SampledTable) -> None:
    columns = sample.headed(FURTHER_HEADERS["position"], "variant")
    columns = [column for column in columns if sample.mostly(column, numeric.is_number)]
    if sample.of("word"):
        # A word's own position comes before its region's.
        columns.sort(key=lambda column: heading(column).startswith("region"))
    sample.give("position", columns[:1])


def _guess_regions(sample: SampledTable) -> None:
    if sample.of("word", "context"):
        return
    names = sample.headed(FURTHER_HEADERS["region"])
    numbers = [c for c in sample.headed(FURTHER_HEADERS["position"]) if "region" in heading(c)]
    contents = sample.headed(FURTHER_HEADERS["content"])
    # With a row a sentence, `region` is as likely to say where its speaker is from.
    has_parts = contents or (sample.of("id") and sample.repeats([*sample.of("id", "variant")]))
    if sample.of("region", "position") or ((names or numbers) and has_parts):
        sample.give("text", contents[:1])
        sample.give("region", names[:1])
        _guess_position(sample)


def _is_in_text(sample: SampledTable, column: str, test: Callable[[str, str], bool]) -> bool:
    places = [sample.index[name] for name in (*sample.of("text"), column)]
    rows = [[fold(tidy(row[at])) for at in places] for row in sample.rows[:HEAD_ROWS]]
    rows = [[text, cell] for text, cell in rows if text]
    found = [test(text, cell) for text, cell in rows if cell and cell != text]
    return sum(found) > len(rows) / 2


def _is_context_header(column: str) -> bool:
    """`context`, and also `context_s1` or `Context 2`."""
    names = FURTHER_HEADERS["context"]
    words = numeric.header_words(column)
    is_numbered = bool(words) and words[0] in names and words[-1].isdecimal()
    return heading(column) in names or is_numbered


def _number_in(header: str) -> int:
    return int("".join(filter(str.isdecimal, header))[:9] or 0)


def _is_several_words(cell: str) -> bool:
    return len(cell.split(maxsplit=1)) > 1 or (len(cell) > 3 and is_unspaced(cell))
