"""The verbs whose past participle an Italian form can be."""

from corpora.nlp.italian import conjugation

# A participle's ending, less its last vowel, and those that its infinitive may have.
REGULAR = {"at": "are", "ut": "ere", "it": "ire"}
IRREGULAR = {
    "ant": "angere",
    "ars": "ardere argere arire arere",
    "as": "adere",
    "ast": "anere",
    "fatt": "fare",
    "tratt": "trarre",
    "ciut": "cere",
    "cess": "cedere",
    "cors": "correre",
    "dott": "durre",
    "dett": "dire",
    "elt": "egliere",
    "ent": "egnere",
    "ers": "erdere ergere",
    "ert": "rire",
    "es": "endere",
    "ess": "ettere imere",
    "ett": "eggere igere ingere",
    "fus": "fondere",
    "iest": "iedere",
    "int": "ingere incere inguere",
    "is": "idere",
    "itt": "iggere ivere",
    "issut": "ivere",
    "mort": "morire",
    "nat": "nascere",
    "olt": "olgere ogliere olvere",
    "ort": "orgere orcere",
    "os": "odere",
    "oss": "uovere uotere",
    "ost": "orre ondere",
    "ott": "ompere uocere",
    "puls": "pellere",
    "sistit": "sistere",
    "stat": "essere",
    "unt": "ungere umere",
    "us": "udere",
    "uss": "utere",
    "utt": "uggere",
    "venut": "venire",
    "vist": "vedere",
}


def verbs(form: str) -> list[str]:
    """“Chiudere” for “chiusa”. Nothing for a form that is no past participle."""
    if not form.endswith(("o", "a", "i", "e")):
        return []
    stem = form[:-1]
    infinitives = [
        stem.removesuffix(ending) + infinitive_ending
        for ending, infinitive_endings in (IRREGULAR | REGULAR).items()
        if stem.endswith(ending)
        for infinitive_ending in infinitive_endings.split()
    ]
    return list(filter(conjugation.is_infinitive, infinitives))
