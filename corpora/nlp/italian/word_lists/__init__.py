"""Lists of Italian words, a file each. A language model wrote them."""

from functools import cache
from pathlib import Path

from studies.languages import ITALIAN


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def pairs(name: str) -> dict[str, str]:
    """From a list of lines such as `uomini=uomo`."""
    return dict(line.split("=") for line in words(name))


def frequency(word: str, least: float = 0) -> float:
    """As a share of all running words."""
    import wordfreq

    return max(least, float(wordfreq.get_frequency_dict(ITALIAN).get(word, 0)))
