"""What Lacuna has for each language. Whatever a profile lacks switches off only what needs it."""

from studies.languages.encodings import ENCODINGS, WESTERN
from studies.languages.naming import ENGLISH, ITALIAN, LONGEST_CODE, find, names
from studies.languages.profiles import Profile, Wordfreq
from studies.languages.tagged import PROFILES

__all__ = [
    "ENCODINGS",
    "ENGLISH",
    "ITALIAN",
    "LONGEST_CODE",
    "PROFILES",
    "WESTERN",
    "Profile",
    "Wordfreq",
    "find",
    "names",
    "profile",
]


def profile(code: str) -> Profile:
    return PROFILES.get(code) or Profile(code)
