"""Reads the code and the quotations of the manual's worked pages."""

import re
from typing import NamedTuple

CODE_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
QUOTATION = re.compile(r"(?:^> .*\n)+", re.MULTILINE)
# Not the 2 of GPT-2, nor the 95 of "95% interval".
NUMBER = re.compile(r"(?<![\w.-])(?!95% interval)([−-]?\d+(?:\.\d+)?)(%?)")


class Block(NamedTuple):
    language: str
    text: str


def code_blocks(page):
    return [Block(*found) for found in CODE_BLOCK.findall(page.read_text(encoding="utf-8"))]


def quotations(page):
    found = QUOTATION.findall(page.read_text(encoding="utf-8"))
    return [" ".join(line.removeprefix("> ") for line in each.splitlines()) for each in found]


def unsupported_numbers(sentence, source):
    """The numbers of `sentence` that no number of `source` rounds to. 76% is taken as 0.76."""
    known = [value for value, _ in _numbers(source)]
    return [
        quoted
        for quoted, last_digit in _numbers(sentence)
        if not any(abs(value - quoted) <= last_digit / 2 for value in known)
    ]


def _numbers(text):
    """Each number's value, and the worth of its last digit."""
    for digits, percent in NUMBER.findall(text):
        _, _, decimals = digits.partition(".")
        unit = 0.01 if percent else 1
        yield float(digits.replace("−", "-")) * unit, unit / 10 ** len(decimals)
