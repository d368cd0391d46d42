"""The small words by which clauses and phrases are told apart in each language."""

from dataclasses import dataclass

from corpora.reordering.nodes import words
from studies.languages import ENGLISH, ITALIAN


@dataclass(frozen=True)
class Vocabulary:
    copula: str
    # They stand before the verb and belong with it: negation and clitics.
    preverbal: frozenset[str]
    infinitive_markers: frozenset[str]
    relatives: frozenset[str]
    genitives: frozenset[str]
    # Straight after a noun, one of these starts another phrase.
    articles: frozenset[str]
    # They belong with the phrase after them.
    focus_adverbs: frozenset[str]
    # They tie a sentence to the one before, and are at home at its start.
    connectives: frozenset[str]
    # The nouns of phrases that do the same: for example, ad esempio.
    connective_nouns: frozenset[str]
    # They stay between a verb and its object.
    verb_adverbs: frozenset[str]
    # An adjunct that starts with one of these has a comma before it at the end of a clause.
    aside_openers: frozenset[str]
    verbs_of_saying: frozenset[str]


VOCABULARIES = {
    ITALIAN: Vocabulary(
        copula="essere",
        preverbal=words(
            "non mi ti si ci vi me te se ce ve lo la li le gli ne l' c' n' s' m' t' v' "
            "glielo gliela glieli gliele gliene gliel'"
        ),
        infinitive_markers=words("a ad di d'"),
        relatives=words("che ch' cui quale quali dove ove chi"),
        genitives=words("di d' del dello della dell' dei degli delle de'"),
        articles=words("il lo la l' i gli le un uno una un' quello quella quei quelle"),
        focus_adverbs=words(
            "anche proprio solo soltanto solamente nemmeno neanche neppure persino perfino "
            "soprattutto appunto esattamente pure sia"
        ),
        connectives=words(
            "però dunque quindi infatti tuttavia invece perciò inoltre forse comunque pertanto "
            "sicuramente certamente probabilmente spesso ormai magari"
        ),
        connective_nouns=words(
            "esempio conclusione effetti realtà parere avviso resto proposito certo solito "
            "conseguenza fatto"
        ),
        verb_adverbs=words("mai più già ancora sempre bene meglio subito via molto"),
        aside_openers=words("pur sebbene benché nonostante anche mentre secondo poiché"),
        verbs_of_saying=words(
            "dire spiegare affermare dichiarare aggiungere scrivere sostenere osservare "
            "raccontare concludere rispondere ricordare sottolineare commentare"
        ),
    ),
    ENGLISH: Vocabulary(
        copula="be",
        preverbal=words("never also just still already always often then soon really even"),
        infinitive_markers=words("to"),
        relatives=words("that which who whom whose where"),
        genitives=words("of"),
        # None, since a relative clause may start so: `the book the boy read`.
        articles=words(""),
        focus_adverbs=words("only even just precisely exactly"),
        connectives=words("however therefore thus also perhaps probably indeed actually then"),
        connective_nouns=words(
            "example instance fact addition course contrast result hand short conclusion way"
        ),
        verb_adverbs=words(""),
        aside_openers=words(
            "although though while whilst whereas despite according since as unlike like given "
            "even regardless whether"
        ),
        verbs_of_saying=words(
            "say tell add write ask reply answer explain note report state claim argue warn "
            "caution continue conclude recall admit insist observe declare announce suggest show "
            "think believe know hope guess suppose shout cry whisper remark comment agree"
        ),
    ),
}
