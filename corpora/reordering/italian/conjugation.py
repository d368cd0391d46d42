"""The forms of Italian verbs that an undone cleft needs: `è lui a dire` → `lui dice`."""

from corpora.reordering.nodes import words

# The tense that each form of `essere` is in, and whether it is plural.
COPULAS = {
    "è": ("present", False),
    "e'": ("present", False),
    "sono": ("present", True),
    "siamo": ("present with noi", True),
    "era": ("imperfect", False),
    "erano": ("imperfect", True),
    "sarà": ("future", False),
    "saranno": ("future", True),
    "fu": ("remote", False),
    "furono": ("remote", True),
}
# For each tense: an infinitive's ending, and what replaces it in the singular and in the plural.
# The first that fits is taken, and a `^` marks the start of the verb. Most verbs in -ere are
# irregular in the remote past and the participle, so those that are not listed get no form.
ENDINGS = {
    "present": """
        ^essere:è:sono ^avere:ha:hanno ^fare:fa:fanno ^dare:dà:danno ^stare:sta:stanno
        ^andare:va:vanno ^sapere:sa:sanno ^potere:può:possono ^volere:vuole:vogliono
        ^dovere:deve:devono ^dire:dice:dicono ^predire:predice:predicono uscire:esce:escono
        tenere:tiene:tengono venire:viene:vengono manere:mane:mangono porre:pone:pongono
        durre:duce:ducono trarre:trae:traggono gliere:glie:lgono valere:vale:valgono
        morire:muore:muoiono iacere:iace:iacciono pparire:ppare:ppaiono mparire:mpare:mpaiono
        ^salire:sale:salgono ^partire:parte:partono prire:pre:prono ffrire:ffre:ffrono
        sentire:sente:sentono ^mentire:mente:mentono seguire:segue:seguono servire:serve:servono
        dormire:dorme:dormono fuggire:fugge:fuggono vestire:veste:vestono vertire:verte:vertono
        nutrire:nutre:nutrono empire:empie:empiono are:a:ano ere:e:ono ire:isce:iscono""",
    "present with noi": """
        ^essere::siamo ^avere::abbiamo ^fare::facciamo ^dire::diciamo ^sapere::sappiamo
        ^potere::possiamo ^volere::vogliamo ^dovere::dobbiamo porre::poniamo durre::duciamo
        trarre::traiamo care::chiamo gare::ghiamo iare::iamo iere::iamo are::iamo ere::iamo
        ire::iamo""",
    "imperfect": """
        ^essere:era:erano ^fare:faceva:facevano ^dire:diceva:dicevano ^bere:beveva:bevevano
        porre:poneva:ponevano durre:duceva:ducevano trarre:traeva:traevano re:va:vano""",
    "future": """
        ^essere:sarà:saranno ^avere:avrà:avranno ^andare:andrà:andranno ^dare:darà:daranno
        ^fare:farà:faranno ^stare:starà:staranno ^potere:potrà:potranno ^dovere:dovrà:dovranno
        ^volere:vorrà:vorranno ^sapere:saprà:sapranno ^vedere:vedrà:vedranno vivere:vivrà:vivranno
        cadere:cadrà:cadranno valere:varrà:varranno nere:rrà:rranno venire:verrà:verranno
        care:cherà:cheranno gare:gherà:gheranno ciare:cerà:ceranno giare:gerà:geranno
        are:erà:eranno re:rà:ranno""",
    "remote": """
        ^essere:fu:furono ^avere:ebbe:ebbero ^fare:fece:fecero ^dare:diede:diedero
        ^stare:stette:stettero ^dire:disse:dissero ^vedere:vide:videro ^volere:volle:vollero
        tenere:tenne:tennero venire:venne:vennero porre:pose:posero durre:dusse:dussero
        mettere:mise:misero scrivere:scrisse:scrissero prendere:prese:presero ^rendere:rese:resero
        cidere:cise:cisero chiedere:chiese:chiesero ingere:inse:insero incere:inse:insero
        are:ò:arono ire:ì:irono""",
    "participle": """
        ^essere:stato: ^avere:avuto: ^fare:fatto: ^dire:detto: ^vedere:visto: ^volere:voluto:
        porre:posto: durre:dotto: mettere:messo: scrivere:scritto: prire:perto: ffrire:fferto:
        venire:venuto: tenere:tenuto: morire:morto: parire:parso: prendere:preso: ^rendere:reso:
        cidere:ciso: chiedere:chiesto: ingere:into: incere:into: ^scegliere:scelto:
        are:ato: ire:ito:""",
}
# They take `essere` in the perfect, and a noun after them is their subject.
UNACCUSATIVES = words(
    "essere andare venire arrivare giungere partire nascere morire diventare divenire restare "
    "rimanere emergere sorgere crescere cadere entrare uscire tornare apparire comparire "
    "accadere avvenire succedere derivare scaturire esistere prevalere riuscire risultare "
    "dipendere intervenire subentrare trasparire"
)


def conjugate(infinitive: str, tense: str, *, is_plural: bool) -> str | None:
    marked = f"^{infinitive}"
    for entry in ENDINGS[tense].split():
        ending, singular, plural = entry.split(":")
        if marked.endswith(ending):
            stem = marked.removesuffix(ending).lstrip("^")
            return stem + (plural if is_plural else singular)
    return None
