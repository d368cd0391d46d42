"""Lists of Italian words, a file each, which a language model wrote. Also their frequencies."""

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


def frequency(word: str) -> float:
    """As a share of all running words."""
    import wordfreq

    return float(wordfreq.get_frequency_dict(ITALIAN).get(word, 0))
