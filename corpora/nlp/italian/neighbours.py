"""What the small words beside an Italian word say of it: after “mi” comes a verb."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.nlp.grammar import Analysis
from corpora.nlp.italian import inflection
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
NEARLY_SURE, LIKELY, UNLIKELY = 100, 20, 0.05
# How far before its verb a subject is looked for: io non mi accorsi.
REACH_OF_SUBJECT = 3


@dataclass(frozen=True)
class Neighbours:
    previous: str
    # The person of an “io” or a “tu” that may be its subject.
    subject: str

    @classmethod
    def of(cls, token: "Token") -> "Neighbours":
        text, at = token.doc, token.i
        before = [each.lower_ for each in text[max(0, at - REACH_OF_SUBJECT) : at]][::-1]
        following = text[at + 1].lower_ if at + 1 < len(text) else ""
        past_pronouns = next((word for word in before if not _goes_with_a_verb(word)), "")
        subject = SUBJECTS.get(past_pronouns) or SUBJECTS.get(following, "")
        return cls(before[0] if before else "", subject)

    def weight(self, reading: Analysis) -> float:
        """Above 1 for a reading that they call for, and below for one that they speak against."""
        _, _, morphology = reading
        word_class = inflection.word_class(reading)
        if word_class == inflection.FINITE:
            has_subject = self.subject and inflection.agree(self.subject, morphology)
            return self._weight_of_finite_verb() * (LIKELY if has_subject else 1)
        if word_class == inflection.PARTICIPLE and self.previous in AUXILIARIES:
            return LIKELY
        return 1 if inflection.agree(DETERMINERS.get(self.previous, ""), morphology) else UNLIKELY

    def _weight_of_finite_verb(self) -> float:
        if self.previous in CLITICS:
            return NEARLY_SURE
        return UNLIKELY if self.previous in DETERMINERS or self.previous in PREPOSITIONS else 1


def _goes_with_a_verb(word: str) -> bool:
    return word == "non" or word in CLITICS or word in OBJECT_PRONOUNS
