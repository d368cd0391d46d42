"""Languages' names and codes."""

from functools import cache

from studies.errors import Refusal

ITALIAN, ENGLISH = "it", "en"
LONGEST_CODE = 3
# The codes for unknown, several and no language.
NO_LANGUAGES = ("und", "mul", "zxx")


@cache
def names() -> dict[str, str]:
    """The English names of some 600 languages, by code."""
    from babel import Locale

    listed = Locale(ENGLISH).languages
    return {
        code: name
        for code, name in listed.items()
        if len(code) <= LONGEST_CODE and code not in NO_LANGUAGES
    }


def find(name_or_code: str) -> str:
    """The code that a study keeps: `de` for `German`, `de`, `deu` or `de-AT`."""
    import langcodes

    if not (given := name_or_code.strip()):
        raise Refusal("Give the language's English name or its ISO 639 code, such as Latin or la.")
    by_name = {name.lower(): code for code, name in names().items()}
    # `ga` is the code of Irish, and `Ga` the name of another language.
    is_code = langcodes.tag_is_valid(given) and given not in names().values()
    tag = given if is_code else by_name.get(given.lower(), "")
    code = langcodes.Language.get(tag).prefer_macrolanguage().language if tag else None
    if not code or len(code) > LONGEST_CODE:
        raise Refusal(
            f"“{given[:40]}” is not a language that Lacuna knows. "
            "Give its English name or its ISO 639 code, such as Latin or la."
        )
    # Norwegian with no more said is Bokmål.
    return "nb" if code == "no" else code
