import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from corpora.reordering.joining import join
from corpora.reordering.proposals import as_it_stands, propose
from tests.corpora.reordering import trees

TREES = [("it", tree) for tree in trees.ITALIAN.values()]
TREES += [("en", tree) for tree in trees.ENGLISH.values()]
# The words that set rules off, with analyses that make any order of them look like a sentence.
SMALL_WORDS = {
    "it": """
        è/AUX/0/cop/3s/essere sono/AUX/0/cop/3p/essere stata/AUX/0/cop/P/essere che/PRON/0/nsubj
        che/SCONJ/0/mark a/ADP/0/mark lo/PRON/0/obj ne/PRON/0/iobj se/PRON/0/expl si/PRON/0/expl
        ci/PRON/0/expl non/ADV/0/advmod ciò/PRON/0/nsubj di/ADP/0/case il/DET/0/det/msD
        e/CCONJ/0/cc proprio/ADV/0/advmod però/ADV/0/advmod ha/AUX/0/aux/3s/avere
        farlo/VERB/0/xcomp/I/fare dice/VERB/0/root/3s/dire va/VERB/0/root/3s/andare
        molti/PRON/0/obj ,/PUNCT/0/punct "/PUNCT/0/punct""",
    "en": """
        it/PRON/0/expl is/AUX/0/cop/3s/be that/SCONJ/0/mark who/PRON/0/nsubj what/PRON/0/nsubj
        did/AUX/0/aux/3/do had/AUX/0/aux/3/have never/ADV/0/advmod nor/CCONJ/0/cc he/PRON/0/nsubj
        said/VERB/0/root/3/say here/ADV/0/advmod in/ADP/0/case the/DET/0/det if/SCONJ/0/mark
        to/PART/0/mark go/VERB/0/xcomp/I then/ADV/0/advmod ,/PUNCT/0/punct "/PUNCT/0/punct""",
}
RELATIONS = ("nsubj", "obj", "obl", "advcl", "ccomp", "conj", "dislocated", "nmod", "acl", "appos")


def content_words(text):
    return Counter(re.findall(r"word\d+", text.lower()))


def jumbled_tree(language, draw):
    """One of the written trees, with words put in and with heads and relations changed."""
    written = draw.choice([tree for code, tree in TREES if code == language]).split()
    written = draw.choice([written, written[:2]])
    for _ in range(draw.randrange(12)):
        noun = f"noun/NOUN/0/{draw.choice(RELATIONS)}/ms"
        word = draw.choice([noun, *draw.sample(SMALL_WORDS[language].split(), 3)])
        written.insert(draw.randrange(len(written) + 1), word)
    for at, word in enumerate(written):
        form, category, head, relation, *rest = word.split("/")
        if category in ("NOUN", "PROPN"):
            form = f"word{at}"
        if head == "0" or draw.random() < 0.2:
            head = str(draw.randrange(len(written) + 2))
        if draw.random() < 0.1:
            relation = draw.choice(RELATIONS)
        written[at] = "/".join([form, category, head, relation, *rest])
    return trees.tree(" ".join(written))


@pytest.mark.parametrize("language", ["it", "en"])
def test_any_tree_gives_a_proposal_with_each_content_word_once(language):
    draw = random.Random(1)
    changed = 0
    for _ in range(1000):
        text, tokens = jumbled_tree(language, draw)
        proposal = propose(text, tokens, language)
        assert content_words(proposal.text) == content_words(text), text
        assert content_words(" ".join(proposal.phrases)) == content_words(text), text
        if proposal.rules:
            assert join(proposal.phrases, proposal.ending, language) == proposal.text
            changed += 1
        else:
            assert proposal.text == text
    assert changed > 50


def test_tokens_that_do_not_fit_the_text_lose_none_of_it():
    text, tokens = trees.tree(trees.ENGLISH["A tower stood on the hill."])
    odd = [replace(tokens[0], start=-3), replace(tokens[2], end=99), *tokens[3:], tokens[3]]
    for given in (odd, tokens[:2], []):
        proposal = as_it_stands(text, given, "en")
        assert join(proposal.phrases, proposal.ending, "en") == text
    assert propose("", [], "it").phrases == ()


def test_phrases_follow_the_tree_and_only_a_name_keeps_its_capital():
    proposal = propose(*trees.tree(trees.ITALIAN["Ghitti ha riservato una decisione a noi."]), "it")
    assert proposal.phrases == ("Ghitti", "ha riservato", "una decisione", "a noi")
    assert proposal.ending == "."


def test_a_language_with_no_rules_gets_the_original_in_phrases():
    text, tokens = trees.tree(
        """Den/DET/2/det Hund/NOUN/3/obj sieht/VERB/0/root/3s die/DET/5/det Frau/NOUN/3/nsubj
        +./PUNCT/3/punct"""
    )
    proposal = propose(text, tokens, "de")
    assert (proposal.text, proposal.rules) == (text, ())
    assert proposal.phrases == ("den Hund", "sieht", "die Frau")


def test_a_script_with_no_spaces_is_divided_and_joined_without_them():
    text, tokens = trees.tree("书/NOUN/3/obj +我/PRON/3/nsubj +看/VERB/0/root +。/PUNCT/3/punct")
    proposal = propose(text, tokens, "zh")
    assert proposal.phrases == ("书", "我", "看")
    assert join(["我", "看", "书"], proposal.ending, "zh") == "我看书。"


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (["he left", "at noon,"], "He left at noon."),
        ([", then,", ", he left"], "Then, he left."),
        (["“élan”", "costs 1,5"], "“Élan” costs 1,5."),
        (["iPhones", "sell"], "iPhones sell."),
    ],
)
def test_joining_mends_the_capital_and_stray_commas(phrases, expected):
    assert join(phrases, ".", "en") == expected
