"""What the small words beside an Italian word say of it: after “mi” comes a verb."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.nlp.grammar import Analysis
from corpora.nlp.italian import inflection, lexicon
from corpora.nlp.italian.old_forms import word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

CLITICS = word_set("mi ti si ci vi ne m' t' s' v' n'")
# These can stand between a subject and its verb too, but are also articles.
OBJECT_PRONOUNS = word_set("il lo la li le l'")
SUBJECTS = {"io": "Number=Sing|Person=1", "tu": "Number=Sing|Person=2"}
PREPOSITIONS = word_set("di a ad da in con per tra fra d' senza")
AUXILIARIES = word_set("""
    avere ho hai ha abbiamo hanno aveva avevano essere è sono era erano fu furono sia fosse
    stato stata stati state
""")
DETERMINERS = {
    word: agreement
    for agreement, words in {
        "Gender=Masc|Number=Sing": """
            il un uno del dello al allo dal dallo nel nello sul sullo col quel questo
            mio tuo suo nostro vostro""",
        "Gender=Fem|Number=Sing": """
            una un' della alla dalla nella sulla quella questa mia tua sua nostra vostra""",
        "Gender=Masc|Number=Plur": """
            i dei degli ai agli dai dagli nei negli sui sugli coi quei questi
            miei tuoi suoi nostri vostri""",
        "Gender=Fem|Number=Plur": """
            delle alle dalle nelle sulle quelle queste mie tue sue nostre vostre""",
        "": "dell' all' dall' nell' sull' ogni",
    }.items()
    for word in words.split()
}
# How many times likelier a neighbour makes a reading.
NEARLY_SURE, LIKELY, SOMEWHAT_LIKELY, UNLIKELY = 100, 20, 3, 0.05
# How far before its verb a subject is looked for: io non mi accorsi.
REACH_OF_SUBJECT = 3


@dataclass(frozen=True)
class Neighbours:
    previous: str
    following: str
    # The person that an “io”, a “tu” or a “si” would give it as a verb.
    person: str

    @classmethod
    def of(cls, token: "Token") -> "Neighbours":
        text, at = token.doc, token.i
        before = [each.lower_ for each in text[max(0, at - REACH_OF_SUBJECT) : at]][::-1]
        previous = before[0] if before else ""
        following = text[at + 1].lower_ if at + 1 < len(text) else ""
        past_pronouns = next((word for word in before if not _goes_with_a_verb(word)), "")
        subject = SUBJECTS.get(past_pronouns) or SUBJECTS.get(following, "")
        return cls(previous, following, "Person=3" if previous == "si" else subject)

    def weight(self, reading: Analysis) -> float:
        """Above 1 for a reading that they call for, and below for one that they speak against."""
        _, _, morphology = reading
        word_class = inflection.word_class(reading)
        if word_class == inflection.FINITE:
            return self._weight_of_finite_verb(morphology)
        if word_class == inflection.PARTICIPLE and self.previous in AUXILIARIES:
            return LIKELY
        if not inflection.agree(DETERMINERS.get(self.previous, ""), morphology):
            return UNLIKELY
        beside = self.previous, self.following
        if word_class == "ADJ" and any(_can_be_its_noun(word, morphology) for word in beside):
            return SOMEWHAT_LIKELY
        return 1

    def _weight_of_finite_verb(self, morphology: str) -> float:
        weight: float = LIKELY if self.person and inflection.agree(self.person, morphology) else 1
        if "Mood=Sub" in morphology and self.previous != "che":
            weight /= SOMEWHAT_LIKELY
        if self.previous == "non":
            return weight * SOMEWHAT_LIKELY
        if self.previous in CLITICS:
            return weight * NEARLY_SURE
        if self.previous in DETERMINERS or self.previous in PREPOSITIONS:
            return weight * UNLIKELY
        return weight


def _can_be_its_noun(word: str, morphology: str) -> bool:
    """Of an adjective: le dolci tempre. The shortest nouns are far more often other words."""
    return len(word) > 2 and any(
        category == "NOUN" and inflection.agree(morphology, of_noun)
        for _, category, of_noun in lexicon.readings(word)
    )


def _goes_with_a_verb(word: str) -> bool:
    return word == "non" or word in CLITICS or word in OBJECT_PRONOUNS
