"""Small trees, written a word at a time as `form/CATEGORY/head/relation/features/lemma`.

Heads count from 1, and 0 is the root. A word that starts with `+` has no space before it.
"""

from corpora.reordering.tokens import Token

FEATURES = {
    "1": "Person=1|VerbForm=Fin",
    "3": "Person=3|Tense=Pres|VerbForm=Fin",
    "s": "Number=Sing",
    "p": "Number=Plur",
    "m": "Gender=Masc",
    "f": "Gender=Fem",
    "I": "VerbForm=Inf",
    "P": "VerbForm=Part",
    "D": "Definite=Def",
}


def tree(written):
    """The text and its tokens."""
    text, tokens = "", []
    for word in written.split():
        form, category, head, relation, features, lemma = [*word.split("/"), "", ""][:6]
        if text and not form.startswith("+"):
            text += " "
        form = form.removeprefix("+")
        morphology = "|".join(FEATURES[letter] for letter in features)
        span = len(text), len(text) + len(form)
        head_at = int(head) - 1 if head != "0" else None
        lemma = lemma or form.lower()
        tokens.append(Token(*span, form, lemma, category, morphology, head_at, relation))
        text += form
    return text, tokens


ITALIAN = {
    "Ghitti ha riservato una decisione a noi.": """
        Una/DET/2/det/fs decisione/NOUN/6/dislocated/fs Ghitti/PROPN/6/nsubj l'/PRON/6/expl
        +ha/AUX/6/aux/3s/avere riservata/VERB/0/root/P a/ADP/8/case noi/PRON/6/obl
        +./PUNCT/6/punct""",
    "Anna ci illustra le regole.": """
        Le/DET/2/det/fp regole/NOUN/6/obj/fp +,/PUNCT/2/punct ce/PRON/6/iobj le/PRON/6/expl
        illustra/VERB/0/root/3s Anna/PROPN/6/nsubj/s +./PUNCT/6/punct""",
    "Anna si è presa il libro.": """
        Il/DET/2/det/ms libro/NOUN/7/dislocated/ms Anna/PROPN/7/nsubj/fs se/PRON/7/expl
        l'/PRON/7/expl +è/AUX/7/aux/3s/essere preso/VERB/0/root/P +./PUNCT/7/punct""",
    "Parlo del libro domani.": """
        Il/DET/2/det/ms libro/NOUN/5/dislocated/ms +,/PUNCT/2/punct ne/PRON/5/expl
        parlo/VERB/0/root/1s/parlare domani/ADV/5/advmod +./PUNCT/5/punct""",
    "Vado a Roma spesso.": """
        A/ADP/2/case Roma/PROPN/4/obl ci/PRON/4/expl vado/VERB/0/root/1s/andare
        spesso/ADV/4/advmod +./PUNCT/4/punct""",
    "Ho visto la luna.": """
        L'/PRON/3/expl +ho/AUX/3/aux/1s/avere vista/VERB/0/root/P +,/PUNCT/3/punct
        la/DET/6/det/fsD luna/NOUN/3/dislocated/fs +./PUNCT/3/punct""",
    "Si leggono i libri qui.": """
        I/DET/2/det/mp libri/NOUN/5/obj/mp li/PRON/5/expl si/PRON/5/expl
        legge/VERB/0/root/3s/leggere qui/ADV/5/advmod +./PUNCT/5/punct""",
    "Il vento muove le foglie.": """
        Le/DET/2/det/fp foglie/NOUN/5/obj/fp il/DET/4/det/ms vento/NOUN/5/nsubj/ms
        muove/VERB/0/root/3s +./PUNCT/5/punct""",
    "Gli hanno tolto il cor.": """
        Gli/PRON/5/iobj hanno/AUX/5/aux/3p/avere il/DET/4/det cor/NOUN/5/obj tolto/VERB/0/root/P
        +./PUNCT/5/punct""",
    "L'anima può riprendere.": """
        Riprendere/VERB/0/root/I può/AUX/1/aux/3s/potere l'/DET/4/det/s +anima/NOUN/1/nsubj/s
        +./PUNCT/1/punct""",
    "Sento la voce di Anna.": """
        Sento/VERB/0/root/1s di/ADP/3/case Anna/PROPN/5/nmod la/DET/5/det voce/NOUN/1/obj
        +./PUNCT/1/punct""",
    "Il resto è invece buono.": """
        Buono/ADJ/0/root invece/ADV/1/advmod il/DET/4/det/msD resto/NOUN/1/nsubj/ms
        +./PUNCT/1/punct""",
}
ENGLISH = {
    "I have read that book.": """
        That/DET/2/det book/NOUN/5/obj/s I/PRON/5/nsubj have/AUX/5/aux/1 read/VERB/0/root/P
        +./PUNCT/5/punct""",
    "My aunt lives here.": """
        My/PRON/2/nmod:poss aunt/NOUN/5/dislocated/s +,/PUNCT/2/punct she/PRON/5/nsubj
        lives/VERB/0/root/3s here/ADV/5/advmod +./PUNCT/5/punct""",
    "He was happy.": """
        Happy/ADJ/0/root he/PRON/1/nsubj was/AUX/1/cop/3s/be +./PUNCT/1/punct""",
    "A tower stood on the hill.": """
        On/ADP/3/case the/DET/3/det hill/NOUN/4/obl stood/VERB/0/root/3/stand a/DET/6/det
        tower/NOUN/4/nsubj +./PUNCT/4/punct""",
    "She gave a piano to us.": """
        She/PRON/2/nsubj gave/VERB/0/root/3 to/ADP/4/case us/PRON/2/obl a/DET/6/det
        piano/NOUN/2/obj +./PUNCT/2/punct""",
    "However, Ann walks.": """
        Ann/PROPN/5/nsubj +,/PUNCT/3/punct however/ADV/5/advmod +,/PUNCT/3/punct
        walks/VERB/0/root/3s +./PUNCT/5/punct""",
    "Ann walks when she can.": """
        Ann/PROPN/7/nsubj +,/PUNCT/5/punct when/SCONJ/5/mark she/PRON/5/nsubj can/AUX/7/advcl/3
        +,/PUNCT/5/punct walks/VERB/0/root/3s +./PUNCT/7/punct""",
}
