"""CoNLL-U as a table: a row a sentence, a column for each kind of comment, and its token lines."""

import re

from corpora.drafts import Word, whole_words
from corpora.files.tables import lines
from corpora.text import straighten, tidy
from studies.errors import Refusal

TOKENS = "CoNLL-U tokens"
FIRST_TOKEN = re.compile(r"(?:\s*#.*\n)*\s*1(?:-\d+)?(?:\t[^\t\n]*){9}\n")
FIELDS = 10


def read_records(text: str) -> list[tuple[int, dict[str, str]]]:
    """Each sentence's first line number, and its comments with its token lines."""
    records = []
    comments: dict[str, str] = {}
    tokens: list[str] = []
    first = 0
    for number, line in enumerate(lines(text + "\n\n"), 1):
        line = line.strip()
        # The blank line between sentences is sometimes lost, and sometimes strays inside one.
        if tokens and (line.startswith(("#", "1-")) or _starts_again(line, tokens[-1])):
            records.append((first, comments | {TOKENS: "\n".join(tokens)}))
            comments, tokens, first = {}, [], 0
        first = first or (number if line else 0)
        if line.startswith("#"):
            key, equals, value = line[1:].partition("=")
            if equals:
                comments[key.strip()] = value.strip()
        elif line:
            tokens.append(line)
    return [*records, (first, comments | {TOKENS: "\n".join(tokens)})] if tokens else records


def _starts_again(line: str, previous: str) -> bool:
    return line.startswith("1\t") and not previous.startswith(("1-", "0."))


def spell(tokens: str) -> str:
    """The text of a sentence that has no `# text`."""
    return "".join(form + space for form, space, _ in _written_tokens(tokens))


def locate_words(text: str, tokens: str) -> list[Word]:
    """Empty if the file has no categories, which leaves the sentence to the tagger."""
    words = []
    text, tokens = straighten(text), straighten(tokens)
    at = 0
    for form, _, parts in _written_tokens(tokens):
        start = at + text.startswith(" ", at)
        if not text.startswith(form, start):
            raise Refusal(
                f"The token “{form}” is not next in “# text”, which goes on “{text[start:][:20]}”."
            )
        at = start + len(form)
        # John + 's can be told apart in the text; al = a + il cannot.
        is_divisible = len(parts) > 1 and "".join(part[1] for part in parts) == form
        for _, part, lemma, category, _, morphology, *_ in parts:
            end = start + len(part) if is_divisible else at
            analysis = (part if lemma == "_" else lemma, category, morphology.strip("_"))
            words.append(Word(start, end, *analysis, is_given=True))
            start = end if is_divisible else start
    if at < len(text):
        raise Refusal(f"“# text” goes on after the last token, with “{text[at:][:20]}”.")
    return whole_words(text, words) if any(word.category != "_" for word in words) else []


def _written_tokens(tokens: str) -> list[tuple[str, str, list[list[str]]]]:
    """Each token as the text has it, the space after it, and the lines of its syntactic words."""
    written: list[tuple[str, str, list[list[str]]]] = []
    range_end = 0
    for line in tokens.split("\n"):
        fields = line.split("\t")
        first, _, last = fields[0].replace(".", "-").partition("-")
        if len(fields) != FIELDS or not (first + last).isdecimal() or not first:
            raise Refusal(f"“{line[:40]}” is not a token's number and nine more fields, with tabs.")
        if "." in fields[0]:
            continue
        if int(first) > range_end:
            written.append((tidy(fields[1]), "" if "SpaceAfter=No" in fields[9] else " ", []))
        if last:
            range_end = int(last)
        elif written:
            written[-1][2].append(fields)
    return written
