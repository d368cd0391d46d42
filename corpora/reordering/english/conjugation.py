"""The tense that an English verb takes over from a dropped `do`: `did know` → `knew`."""

import re

from corpora.reordering.nodes import Node, words

IRREGULAR_PASTS = dict(
    pair.split(":")
    for pair in words("""
    become:became begin:began break:broke bring:brought build:built buy:bought catch:caught
    choose:chose come:came cut:cut do:did draw:drew drink:drank drive:drove eat:ate fall:fell
    feel:felt fight:fought find:found fly:flew forget:forgot get:got give:gave go:went grow:grew
    have:had hear:heard hit:hit hold:held keep:kept know:knew lead:led leave:left let:let
    lose:lost make:made mean:meant meet:met pay:paid put:put read:read ride:rode rise:rose run:ran
    say:said see:saw sell:sold send:sent set:set sing:sang sit:sat sleep:slept speak:spoke
    spend:spent stand:stood steal:stole take:took teach:taught tell:told think:thought
    throw:threw understand:understood wear:wore win:won write:wrote
    """)
)
# Their last letter is doubled: stopped, but opened.
SHORT_VERB = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]|.*(?:mit|cur|efer|gret|trol)")


def in_tense_of(auxiliary: Node, verb: str) -> str:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", verb)
    if auxiliary.key == "did":
        doubled = stem + stem[-1] if SHORT_VERB.fullmatch(verb) else stem
        return IRREGULAR_PASTS.get(verb) or doubled.removesuffix("e") + "ed"
    if auxiliary.key == "does":
        ending = "es" if stem.endswith(("s", "x", "z", "ch", "sh", "o", "i")) else "s"
        return "has" if verb == "have" else stem + ending
    return verb
