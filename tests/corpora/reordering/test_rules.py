import pytest
from django.conf import settings

from corpora.files import conllu
from corpora.nlp import pipelines
from corpora.reordering.codes import Rule
from corpora.reordering.italian.conjugation import conjugate
from corpora.reordering.proposals import propose
from corpora.reordering.tokens import parse
from tests.corpora.reordering import trees

PIPELINES = {"it": "it_core_news_md", "en": "en_core_web_sm"}
# Each line is a sentence and its draft. One with no draft is to be left alone.
PARSED = {
    "it": """
        È la storia che ci rende saggi. → La storia ci rende saggi.
        Ed è proprio qui che Anna lavora. → E Anna lavora proprio qui.
        È da questa idea che nasce il progetto. → Il progetto nasce da questa idea.
        È questo libro che Anna legge ogni sera. → Anna legge questo libro ogni sera.
        È per questo che Anna lavora. → Per questo Anna lavora.
        Sono i giovani a pagare il prezzo. → I giovani pagano il prezzo.
        È stata Anna a trovare la chiave. → Anna ha trovato la chiave.
        Non è il denaro a renderci felici. → Il denaro non ci rende felici.
        A decidere sono i cittadini. → I cittadini decidono.
        Chi è che decide? → Chi decide?
        Ciò che ci distingue è la parola. → La parola ci distingue.
        C'è una frase che mi fa riflettere. → Una frase mi fa riflettere.
        Questi valori li ho trovati a scuola. → Ho trovato questi valori a scuola.
        La felicità possiamo trovarla ovunque. → Possiamo trovare la felicità ovunque.
        Di amici ne ho molti. → Ho molti amici.
        Di questo tema se ne parla da anni. → Si parla di questo tema da anni.
        Il potere non lo ha nessuno. → Nessuno ha il potere.
        Lo so che hai ragione. → So che hai ragione.
        Al progetto partecipano cinque scuole. → Cinque scuole partecipano al progetto.
        Ieri è arrivata la lettera. → Ieri la lettera è arrivata.
        Maria, spiegano gli amici, partirà domani. → Maria partirà domani, spiegano gli amici.
        Nel 1990 Anna lasciò la città. → Anna lasciò la città nel 1990.
        È lei che parla e che decide. → Lei parla e decide.
        Siamo noi a pagare il conto. → Noi paghiamo il conto.
        È quando piove che Anna legge un libro. → Anna legge un libro quando piove.
        La risposta penso di averla trovata qui. → Penso di avere trovato la risposta qui.
        Anna legge un libro.
        Il padre lo ama.
        È vero che piove.
        Questo è un bene che va difeso.
        Mi piace il mare.
        Qual è il motivo che ti spinge?
        È lui il nemico che ci spaventa. → Lui è il nemico che ci spaventa.
    """,
    "en": """
        It was Ann who called. → Ann called.
        It was in Rome that we met. → We met in Rome.
        It was the cake that the boy ate. → The boy ate the cake.
        What we need is more time. → We need more time.
        What he did was leave the room. → He left the room.
        What you are doing is creating a service. → You are creating a service.
        Attached is the final report. → The final report is attached.
        Here's the list you wanted. → The list you wanted is here.
        Never did I see such a mess. → I never saw such a mess.
        Nor did he call. → He did not call either.
        Had I known, I would have come. → If I had known, I would have come.
        “We won,” said Ann Lee, our chair. → Ann Lee, our chair, said, “We won.”
        Prices rose, experts said. → Experts said prices rose.
        The plan, he said, will fail. → He said the plan will fail.
        In 1990, a fire destroyed the stand. → A fire destroyed the stand in 1990.
        When John came, he sat down. → John sat down when he came.
        If it rains, then we stay. → We stay if it rains.
        Despite the rain, we walked. → We walked, despite the rain.
        In 1901, Kipling wrote “Kim.” → Kipling wrote “Kim” in 1901.
        What matters is that we won. → It matters that we won.
        In the film “Kim,” the boy travels. → The boy travels in the film “Kim”.
        If you want fish - it is good. → It is good if you want fish.
        My aunt, she lives here. → My aunt lives here.
        Mary, she loves music. → Mary loves music.
        That year, he left the town. → He left the town that year.
        The boy read the book.
        It is clear that he left.
        For example, cats purr.
        In May, did you leave?
    """,
}


@pytest.mark.parametrize(("language", "written"), [("it", trees.ITALIAN), ("en", trees.ENGLISH)])
def test_drafts_from_a_treebanks_tree(language, written):
    drafts = [propose(*trees.tree(tree), language).text for tree in written.values()]
    assert drafts == list(written)


@pytest.mark.parametrize("language", PARSED)
def test_drafts_from_the_parsers_tree(language):
    nlp = pipelines.load(PIPELINES[language], settings.DOWNLOADS, parser=True)
    wrong = {}
    for line in PARSED[language].strip().splitlines():
        text, _, expected = line.strip().partition(" → ")
        proposal = propose(text, parse(text, nlp), language)
        if proposal.text != (expected or text) or bool(proposal.rules) != bool(expected):
            wrong[text] = proposal.text
    assert wrong == {}


def test_a_proposal_names_each_rule_that_it_used():
    proposal = propose(*trees.tree(trees.ITALIAN["Anna ci illustra le regole."]), "it")
    assert proposal.rules == (Rule.LEFT_DISLOCATION, Rule.POSTVERBAL_SUBJECT)
    assert all(rule.label for rule in Rule)


def test_a_treebanks_multiword_tokens_stay_whole_or_lose_their_clitic():
    text = "Il senso del gioco bisogna capirlo."
    lines = """
        1 Il il DET _ Gender=Masc|Number=Sing 2 det
        2 senso senso NOUN _ Gender=Masc|Number=Sing 7 dislocated
        3-4 del _ _ _ _ _ _
        3 di di ADP _ _ 5 case
        4 il il DET _ _ 5 det
        5 gioco gioco NOUN _ _ 2 nmod
        6 bisogna bisognare VERB _ Number=Sing|Person=3|VerbForm=Fin 0 root
        7-8 capirlo _ _ _ _ _ _
        7 capir capire VERB _ VerbForm=Inf 6 xcomp
        8 lo lo PRON _ _ 7 expl
        9 . . PUNCT _ _ 6 punct
    """
    tokens = "\n".join("\t".join([*line.split(), "_", "_"]) for line in lines.strip().splitlines())
    proposal = propose(text, conllu.locate_tree(text, tokens), "it")
    assert proposal.text == "Bisogna capire il senso del gioco."


@pytest.mark.parametrize(
    ("infinitive", "tense", "is_plural", "expected"),
    [
        ("capire", "present", False, "capisce"),
        ("scoprire", "present", True, "scoprono"),
        ("ottenere", "future", False, "otterrà"),
        ("produrre", "imperfect", True, "producevano"),
        ("spingere", "remote", False, "spinse"),
        ("nascere", "remote", False, None),
    ],
)
def test_a_verb_is_conjugated_only_where_its_form_is_known(infinitive, tense, is_plural, expected):
    assert conjugate(infinitive, tense, is_plural=is_plural) == expected
