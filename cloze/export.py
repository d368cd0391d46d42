"""A group's answers, and its words, as files."""

from collections import defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

from django.http import FileResponse
from django.utils.text import slugify

from cloze import browsing, tally
from cloze.models import Group, Participant
from corpora.bulk import batches
from corpora.files import writing
from corpora.models import Target
from predictions.models import Run

TABLES = ("words", "answers")
GAPS_AT_ONCE = 500
OF_THE_GAP = ["id", "variant", "text", "word", "start", "end"]
OF_A_WORD = ["rank", "answer", "count", "cloze_probability", "identical", "answers", "entropy"]
OF_THE_MODEL = ["run", "model_probability", "cosine", "context_cosine"]
OF_AN_ANSWER = ["participant", "answer", "counted_as", "count", "share", "excluded"]


def download(group: Group, table: str, kind: str, run: Run | None) -> FileResponse:
    """`table` is one of `TABLES`, and `kind` one of `writing.FORMATS`."""
    if table == "answers":
        header, rows = [*OF_THE_GAP, *OF_AN_ANSWER], _answers(group)
    else:
        header, rows = [*OF_THE_GAP, *OF_A_WORD, *OF_THE_MODEL], _words(group, run)
    file = TemporaryFile()  # noqa: SIM115 The response closes it.
    writing.write_table(file, kind, table, header, rows)
    file.seek(0)
    name = slugify(f"{group.name} {table}", allow_unicode=True)
    return FileResponse(file, as_attachment=True, filename=f"{name}.{kind}")


def _gap_cells(target: Target) -> list[Any]:
    sentence = target.sentence
    where = [target.word, target.start, target.end]
    return [sentence.item.code, sentence.variant, sentence.text, *where]


def _words(group: Group, run: Run | None) -> Iterator[list[Any]]:
    run_label = run.label if run else None
    for targets in batches(browsing.answered_targets(group), GAPS_AT_ONCE):
        for gap in browsing.gaps(group, targets, run):
            gap_cells = _gap_cells(gap.target)
            for word in gap.words:
                own = [word.rank, word.word, word.count, word.probability, int(word.is_identical)]
                of_the_model: list[Any] = [None] * len(OF_THE_MODEL)
                if value := word.model:
                    of_the_model = [
                        run_label,
                        value.probability,
                        value.cosine,
                        value.context_cosine,
                    ]
                yield [*gap_cells, *own, gap.answers, gap.entropy, *of_the_model]


def _answers(group: Group) -> Iterator[list[Any]]:
    language = group.sentence_set.study.language
    merges = {(merge.target_id, merge.word): merge.meant for merge in group.merges.all()}
    for targets in batches(browsing.answered_targets(group), GAPS_AT_ONCE):
        answers: dict[int, list[list[Any]]] = defaultdict(list)
        given = group.answers.filter(target__in=targets).order_by("pk")
        for target_id, *answer in given.values_list(
            "target", "participant__number", "participant__is_excluded", "text", "count", "share"
        ):
            answers[target_id].append(answer)
        for target in targets:
            gap_cells = _gap_cells(target)
            for number, is_excluded, text, count, share in answers[target.pk]:
                pseudonym = Participant.pseudonym_of(number) if number else None
                word = tally.word_of(text, language)
                counted_as = merges.get((target.pk, word), word)
                excluded = 1 if is_excluded else 0
                yield [*gap_cells, pseudonym, text, counted_as, count, share, excluded]
