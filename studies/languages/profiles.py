"""A profile says what Lacuna has for a language, and how the language is written."""

from dataclasses import dataclass
from functools import lru_cache

from studies.languages.encodings import UNICODE
from studies.languages.naming import names

# By their codes in ISO 15924.
RIGHT_TO_LEFT_SCRIPTS = ("Adlm", "Arab", "Armi", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa")
HAN_SCRIPTS = ("Hans", "Hant", "Jpan")
SOUTH_EAST_ASIAN_SCRIPTS = ("Khmr", "Laoo", "Mymr", "Thai")

# What these packages cover, written out so that pages need not load them. Tests compare the two.
SIMPLEMMA = frozenset(
    "ar ast bg ca cs cy da de el en enm eo es et fa fi fr ga gd gl grc gv hbs he hi hu hy id is it "
    "ka la lb lt lv mk ml ms nb nl nn pl pt ro ru se sk sl sq sv sw tl tr uk".split()
)
WORDFREQ_LARGE = frozenset("ar bn ca cs de en es fi fr he it ja mk nb nl pl pt ru sv uk zh".split())
# Its Korean list is left out: that counts morphemes, and a target is a whole written word.
WORDFREQ_SMALL = frozenset("bg da el fa fil hi hu id is lt lv ms ro sh sk sl ta tr ur vi".split())


@dataclass(frozen=True)
class Download:
    """A wordnet, by its name in the `wn` package, or a spaCy pipeline."""

    name: str
    licence: str


@dataclass(frozen=True)
class Wordfreq:
    """One of the lists of the `wordfreq` package."""

    code: str
    # The smallest share of all tokens that it gives a word.
    floor: float
    # Whether a word that it lacks is known to be rare.
    covers_all_but_rare: bool


@dataclass(frozen=True)
class Profile:
    code: str
    pipeline: Download | None = None
    wordnet: Download | None = None
    # Masked models of this language alone, by their names on the hub. The first is the default.
    models: tuple[str, ...] = ()
    # What its files come in besides Unicode.
    older_encodings: tuple[str, ...] = ()
    # Its usual letters besides a to z, which tell the WESTERN encodings apart.
    letters: str = ""
    # Matches the end of a word that leans on the next with an apostrophe, as in `l'uomo`.
    elision: str = ""
    # Whether people type `citta'` for `città`.
    has_typed_accents: bool = False
    # Whether Lacuna has its own lists of related words, which need no wordnet.
    has_thesaurus: bool = False

    @property
    def name(self) -> str:
        return names().get(self.code, self.code)

    @property
    def encodings(self) -> tuple[str, ...]:
        return (*UNICODE, *self.older_encodings)

    @property
    def lemmatiser(self) -> str:
        """Its code in the `simplemma` package, or "" if that has no lemmas for it."""
        code = {"hr": "hbs", "bs": "hbs", "sr": "hbs", "fil": "tl"}.get(self.code, self.code)
        return code if code in SIMPLEMMA else ""

    @property
    def wordfreq(self) -> Wordfreq | None:
        code = {"hr": "sh", "bs": "sh", "sr": "sh"}.get(self.code, self.code)
        if code in WORDFREQ_LARGE:
            # With no spaces to go by, a list may lack a word for having divided it otherwise.
            return Wordfreq(code, 1.02e-8, covers_all_but_rare=bool(self.word_gap))
        if code in WORDFREQ_SMALL:
            return Wordfreq(code, 1.02e-6, covers_all_but_rare=False)
        return None

    @property
    def is_right_to_left(self) -> bool:
        return _script(self.code) in RIGHT_TO_LEFT_SCRIPTS

    @property
    def word_gap(self) -> str:
        return "" if _script(self.code) in (*HAN_SCRIPTS, *SOUTH_EAST_ASIAN_SCRIPTS) else " "

    @property
    def sentence_gap(self) -> str:
        return "" if _script(self.code) in HAN_SCRIPTS else " "

    @property
    def has_dotless_i(self) -> bool:
        """Whether `I` is the capital of the dotless i, as in Turkish."""
        return self.code in ("tr", "az", "crh", "gag")

    @property
    def capitalises_nouns(self) -> bool:
        return self.code in ("de", "lb")


@lru_cache(maxsize=100)
def _script(code: str) -> str | None:
    """The one that the language is most often written in."""
    import langcodes

    return langcodes.Language.make(code).maximize().script
