"""CoNLL-U, for sentence sets and for corpora alike."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from corpora.reordering.tokens import Token
from corpora.text import straighten, tidy
from corpora.words import Word, whole_words
from studies.errors import Refusal

# The column that has a sentence's token lines, beside one for each kind of comment.
TOKENS = "CoNLL-U tokens"
FIELDS = 10
MOST_LINES_A_SENTENCE = 20_000
# Word 1, after nothing but comments (of which one may run over a line) and other tokens.
FIRST_TOKEN = re.compile(
    r"(?:\s*+#.*\n(?:[^#\t\n]+\n)?+)*+\s*+(?:0\.\d.*\n)*+1(?:-\d+)?(?:\t[^\t\n]*){9}\n"
)
# With tabs, or with the spaces that an editor put for them.
TOKEN_LINE = re.compile(r".*\t|\d[-.\d]*( +\S+){7,} +(_|\S+=\S+)$")
# An empty node, a multiword token, or both, may come before word 1.
BEFORE_FIRST_WORD = ("0.", "1-")
OPENINGS = ("1\t", *BEFORE_FIRST_WORD)
# A word whose head is 0, in the last four fields.
ROOT = re.compile(r"\t0\t[^\t\n]*\t[^\t\n]*\t[^\t\n]*$", re.MULTILINE)
# Tidy token lines of one sentence, all at once since that is much quicker, or else any one line.
TOKENS_OR_LINE = re.compile(r"(?:1\t.*\S\n)?(?:(?:[2-9]|1\d)[-.\d]*+\t.*\S\n)++|.*\n|.+")


@dataclass
class SentenceBlock:
    first_line: int = 0
    # Counts the `# newdoc` comments so far.
    document: int = 0
    comment_lines: list[str] = field(default_factory=list)
    # Runs of token lines, each by its first line's number in the file.
    tokens: dict[int, str] = field(default_factory=dict)

    @cached_property
    def comments(self) -> dict[str, str]:
        return _read_comments(self.comment_lines, self.tokens)

    def token_lines(self) -> Iterator[tuple[int, str]]:
        """Each with its number in the file."""
        for first, run in self.tokens.items():
            yield from enumerate(run.split("\n"), first)


def is_conllu(head: str) -> bool:
    return bool(FIRST_TOKEN.match(head))


def read_sentences(stretches: Iterable[str]) -> Iterator[SentenceBlock]:
    """Each stretch is one or more whole lines.

    It goes by ids and comments: blank lines get lost between sentences, and stray inside them.
    """
    comments: list[str] = []
    tokens: dict[int, str] = {}
    first_line = last_line = document = 0
    previous = ""
    for lines in chain.from_iterable(map(TOKENS_OR_LINE.findall, stretches)):
        number = last_line + 1
        last_line += lines.count("\n") or 1
        if not (line := lines.strip()):
            continue
        is_comment = line[0] == "#"
        if tokens and (
            is_comment or (line.startswith(OPENINGS) and not previous.startswith(BEFORE_FIRST_WORD))
        ):
            yield SentenceBlock(first_line, document, comments, tokens)
            comments, tokens, first_line = [], {}, 0
        first_line = first_line or number
        if is_comment or (comments and not tokens and not TOKEN_LINE.match(line)):
            comments.append(line)
            if is_comment and line.lstrip("# ").startswith("newdoc"):
                document += 1
        else:
            tokens[number] = previous = line
        if last_line - first_line > MOST_LINES_A_SENTENCE:
            raise Refusal(
                f"The sentence at line {first_line:,} has over {MOST_LINES_A_SENTENCE:,} lines, "
                "the limit."
            )
    if tokens:
        yield SentenceBlock(first_line, document, comments, tokens)


def _read_comments(lines: list[str], tokens: dict[int, str]) -> dict[str, str]:
    comments: dict[str, str] = {}
    latest = ""
    for line in lines:
        key, equals, value = (part.strip() for part in line.removeprefix("#").partition("="))
        is_named = line.startswith("#") and equals
        if is_named and (key != latest or key.lower() != "text"):
            comments[key], latest = value, key
        elif latest.lower() == "text":
            longer = f"{comments[latest]} {value if is_named else line.lstrip('# ')}"
            # A remark may follow the text too, so only the tokens can tell that it goes on.
            if _starts_the_tokens(longer, tokens):
                comments[latest] = longer
    return comments


def _starts_the_tokens(text: str, tokens: dict[int, str]) -> bool:
    try:
        spelt = spell("\n".join(tokens.values()))
    except Refusal:
        return False
    return straighten(spelt).replace(" ", "").startswith(straighten(tidy(text)).replace(" ", ""))


class SentenceIds:
    """Where documents share a `sent_id`, every id gets its document's before it: `news-1`."""

    def __init__(self) -> None:
        self.document_of: dict[str, int] = {}
        self.names: dict[int, str] = {}
        self.are_shared = False

    def noting(self, sentences: Iterable[SentenceBlock]) -> Iterator[tuple[int, dict[str, str]]]:
        """The first pass over a file, which `record` relies on."""
        for sentence in sentences:
            document, comments = sentence.document, sentence.comments
            self.names.setdefault(document, comments.get("newdoc id") or str(document))
            sent_id = comments.get("sent_id")
            if sent_id and self.document_of.setdefault(sent_id, document) != document:
                self.are_shared = True
            yield self.record(sentence)

    def record(self, sentence: SentenceBlock) -> tuple[int, dict[str, str]]:
        """The sentence's first line number, and its comments with its token lines."""
        cells = sentence.comments | {TOKENS: "\n".join(sentence.tokens.values())}
        if self.are_shared and cells.get("sent_id"):
            cells["sent_id"] = f"{self.names[sentence.document]}-{cells['sent_id']}"
        return sentence.first_line, cells


def not_conllu(line: int) -> Refusal:
    return Refusal(
        f"Line {line:,} is not CoNLL-U. A word has ten columns with tabs between, an ID that "
        "counts from 1, and a head within its sentence."
    )


def spell(tokens: str) -> str:
    """The text of a sentence that has no `# text`."""
    return "".join(form + space for form, space, _ in _written_tokens(tokens))


def locate_words(text: str, tokens: str) -> list[Word]:
    """Empty if the file has no categories, which leaves the sentence to the tagger."""
    text = straighten(text)
    words = [
        Word(start, end, form if lemma == "_" else lemma, category, features.strip("_"), True)
        for start, end, (_, form, lemma, category, _, features, *_) in _located_lines(text, tokens)
    ]
    return whole_words(text, words) if any(word.category != "_" for word in words) else []


def has_tree(tokens: str) -> bool:
    return ROOT.search(tokens) is not None


def locate_tree(text: str, tokens: str) -> list[Token]:
    """Empty unless every word has a head."""
    lines = list(_located_lines(straighten(text), tokens))
    place_of: dict[str, int | None] = {"0": None}
    place_of |= {fields[0]: place for place, (_, _, fields) in enumerate(lines)}
    tree = []
    for start, end, (_, form, lemma, category, _, features, head, relation, *_) in lines:
        if head not in place_of:
            return []
        analysis = (form if lemma == "_" else lemma, category, features.strip("_"))
        tree.append(Token(start, end, form, *analysis, place_of[head], relation.lower()))
    return tree


def _located_lines(text: str, tokens: str) -> Iterator[tuple[int, int, list[str]]]:
    """The start, the end and the fields of each syntactic word, in a straightened text."""
    at = 0
    for form, _, parts in _written_tokens(straighten(tokens)):
        start = at + text.startswith(" ", at)
        if not text.startswith(form, start):
            raise Refusal(
                f"The token “{form}” is not next in “# text”, which goes on “{text[start:][:20]}”."
            )
        at = start + len(form)
        # John + 's can be told apart in the text; al = a + il cannot.
        is_divisible = len(parts) > 1 and "".join(part[1] for part in parts) == form
        for fields in parts:
            end = start + len(fields[1]) if is_divisible else at
            yield start, end, fields
            start = end if is_divisible else start
    if at < len(text):
        raise Refusal(f"“# text” goes on after the last token, with “{text[at:][:20]}”.")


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
