"""A study of any size, made of seeded noise and stored in bulk. Only its shape is realistic."""

import math
import random
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.db import models, transaction
from django.utils import timezone

from annotation.models import Card, Case, Change, Judgement, Suggestion
from annotation.queue import cases
from annotation.queue.tally import Tally
from corpora import bulk
from corpora.designs import CANONICAL, NON_CANONICAL
from corpora.models import Analysis, Band, Item, Sentence, SentenceSet, Target
from corpora.storing import tag
from corpora.words import Word, dump_words
from predictions.engine.values import Unit
from predictions.models import Candidate, Prediction, Run, SentenceScore
from predictions.surprisal.scores import pack_units
from studies import members
from studies.models import Membership, Role, Study, User

SEED = 1
WORDS = 5
TOKENS = 2 * WORDS - 1
CANDIDATES = 5
NOUN = ("NOUN", "Gender=Fem|Number=Plur")
DOMAINS = ["poetry", "newswire"]
STRUCTURES = ["fronting", "hyperbaton", "inversion"]
SYLLABLES = [consonant + vowel for consonant in "bcdflmnprstv" for vowel in "aeiou"]
COUNTS = {Band.HIGH: 200_000, Band.LOW: 5_000, Band.VERY_LOW: 300, Band.RARE: 0}
STEP_WEIGHTS = [1, 20, 25, 35, 3, 5, 6, 2, 3]
PAIRS_AT_ONCE = cases.CHUNK // (2 * WORDS)


def build(
    targets: int, annotators: int = 2, suggested: bool = True, graded: float = 0.0
) -> dict[str, Any]:
    """Ten targets a pair, one run, and the first `graded` share of the grading order judged.

    Returns ids. The accounts have no password: `lead<study>` is an admin and a researcher, and
    `annotator<study>-<n>` are the annotators. JSON in and out, for `Installation.call`.
    """
    chance = random.Random(SEED)
    positions = range(math.ceil(targets / (2 * WORDS)))
    with transaction.atomic():
        study = members.create_study(None, f"Synthetic, {targets:,} targets", "it")
        study.seed = SEED
        study.save()
        lead = _join(study, f"lead{study.pk}", Role.ADMIN, Role.RESEARCHER)
        team = [
            _join(study, f"annotator{study.pk}-{n + 1}", Role.ANNOTATOR) for n in range(annotators)
        ]
        sentence_set = SentenceSet.objects.create(
            study=study,
            name="Synthetic",
            tagger="synthetic",
            is_ready=True,
            item_count=len(positions),
            target_count=2 * WORDS * len(positions),
            domains=DOMAINS,
            structures=STRUCTURES,
        )
        run = Run.objects.create(
            sentence_set=sentence_set, model="synthetic", model_label="Synthetic", revision="0"
        )
        for start in positions[::PAIRS_AT_ONCE]:
            made = _sentences(sentence_set, positions[start : start + PAIRS_AT_ONCE], chance)
            steps = _predict(run, made, chance)
            cases.sync(study, [target.pk for target in made])
            if suggested:
                _suggest(steps)
            due = Case.objects.filter(target__in=made, draw__lt=graded)
            _judge(
                due.select_related("target__sentence").order_by("target"),
                steps,
                team,
                suggested,
                chance,
            )
    return {
        "study": study.pk,
        "set": sentence_set.pk,
        "run": run.pk,
        "lead": lead.user_id,
        "annotators": [member.user_id for member in team],
    }


def score_every_word(run_id: int, bits: Callable[[], float] | None = None) -> None:
    """Gives the run a surprisal for every word and mark: `bits()`, or 2 to 4 at random."""
    run, chance = Run.objects.get(pk=run_id), random.Random(0)
    bits = bits or partial(chance.uniform, 2, 4)
    scores = []
    for sentence in Sentence.objects.filter(item__sentence_set=run.sentence_set).order_by("pk"):
        found = re.finditer(r"\w+|\S", sentence.text)
        surprisals = {each: bits() for each in found}
        units = [Unit(*each.span(), each[0].isalnum(), value) for each, value in surprisals.items()]
        scores.append(
            SentenceScore(
                run=run, sentence=sentence, units=pack_units(units), total=sum(surprisals.values())
            )
        )
    SentenceScore.objects.bulk_create(scores, 500)


def _join(study: Study, username: str, *roles: Role) -> Membership:
    return members.join(study, User.objects.create(username=username), roles)


def random_word(chance: random.Random) -> str:
    return "".join(chance.choices(SYLLABLES, k=3))


def _sentences(sentence_set: SentenceSet, positions: range, chance: random.Random) -> list[Target]:
    """The canonical variant has the words in reverse, with “e” between them."""
    items, sentences, analyses, targets = [], [], [], []
    for position in positions:
        words = [random_word(chance) for _ in range(WORDS)]
        bands = chance.choices(list(Band), [6, 2, 1, 1], k=WORDS)
        structure = chance.choice(STRUCTURES)
        item = Item(
            sentence_set=sentence_set,
            code=str(position + 1),
            position=position,
            domain=DOMAINS[position % 3 > 0],
            structures=[structure],
            draw=chance.random(),
            target_count=2 * WORDS,
            search=" e ".join(words),
            tags="".join(tag("band", band) for band in sorted(set(bands)))
            + tag("structure", structure),
        )
        items.append(item)
        for variant, step in ((NON_CANONICAL, 1), (CANONICAL, -1)):
            text = " e ".join(words[::step]) + "."
            sentences.append(Sentence(item=item, variant=variant, text=text, tokens=TOKENS))
            written = re.finditer(r"\w+", text)
            found = [
                Word(*m.span(), m[0], *(("CCONJ", "") if n % 2 else NOUN), alignment=alignment)
                for n, (m, alignment) in enumerate(zip(written, range(TOKENS)[::step], strict=True))
            ]
            analyses.append(Analysis(sentence=sentences[-1], words=dump_words(found)))
            targets += [
                Target(
                    sentence_set=sentence_set,
                    sentence=sentences[-1],
                    start=word.start,
                    end=word.end,
                    word=word.lemma,
                    lemma=word.lemma,
                    category=word.category,
                    morphology=word.morphology,
                    alignment=word.alignment or 0,
                    count=int(COUNTS[band] * chance.uniform(0.5, 1.5)),
                    band=band,
                    band_source="synthetic",
                )
                for word, band in zip(found[::2], bands[::step], strict=True)
            ]
    Item.objects.bulk_create(items)
    Sentence.objects.bulk_create(sentences)
    Analysis.objects.bulk_create(analyses)
    Target.objects.bulk_create(targets)
    return targets


def _predict(run: Run, targets: list[Target], chance: random.Random) -> dict[tuple[int, str], int]:
    """Returns the true step of each word that needs one. Cosines lean towards it."""
    predictions = []
    for target in targets:
        pieces = 1 if target.band == Band.HIGH else chance.randint(1, 3)
        is_hit = pieces == 1 and chance.random() < 0.35
        predictions.append(
            Prediction(
                run=run,
                target=target,
                pieces=pieces,
                hit_rank=chance.randint(1, CANDIDATES) if is_hit else None,
                surprisal=chance.uniform(0, 4) if is_hit else chance.uniform(4, 12) * pieces,
                entropy=chance.uniform(1, 10),
            )
        )
    candidates, steps = [], {}
    for prediction in Prediction.objects.bulk_create(predictions):
        top = chance.uniform(0.02, 0.4)
        for rank in range(1, CANDIDATES + 1):
            word, kind, step = random_word(chance) + SYLLABLES[rank], Candidate.Kind.WORD, 0
            if rank == prediction.hit_rank:
                word, kind = prediction.target.word, Candidate.Kind.IDENTICAL
            elif chance.random() < 0.08:
                kind = Candidate.Kind.FRAGMENT
            else:
                step = steps[prediction.target_id, word] = _step(chance)
            cosine = 1 if rank == prediction.hit_rank else step / 25 + chance.uniform(0, 0.4)
            in_context = None if kind == Candidate.Kind.FRAGMENT else (1 + cosine) / 2
            measures = top / rank, cosine, in_context
            candidates.append((prediction.pk, rank, word, word, kind.value, *measures))
    columns = "prediction rank text word kind probability cosine context_cosine"
    _insert(Candidate, columns, candidates)
    return steps


def _step(chance: random.Random) -> int:
    return chance.choices(range(len(STEP_WEIGHTS)), STEP_WEIGHTS)[0]


def _suggest(steps: dict[tuple[int, str], int]) -> None:
    rows = [(target, word, step, word) for (target, word), step in steps.items()]
    analysis = {"evidence": "NOUN|Fem Plur|", "category": NOUN[0], "morphology": NOUN[1]}
    _insert(Suggestion, "target word step lemma", rows, **analysis)


def _judge(
    due: Iterable[Case],
    steps: dict[tuple[int, str], int],
    team: list[Membership],
    suggested: bool,
    chance: random.Random,
) -> None:
    cards, judgements, changes, tallies = [], [], [], []
    for case in due:
        shown = {
            word: steps[case.target_id, word] if suggested and case.wanted == 1 else None
            for word in case.words
        }
        rows = [Card.row(word, word, step) for word, step in shown.items()]
        search = "\n".join([case.target.sentence.text, *case.words])
        tally, people = Tally(case.words, case.wanted), chance.sample(team, case.wanted)
        for member in people:
            cards.append((case.pk, member.pk, rows, search, chance.uniform(3, 15)))
            for word, suggestion in shown.items():
                step = steps[case.target_id, word] if chance.random() < 0.85 else _step(chance)
                tally.judge(member.number, word, step)
                judgements.append((case.target_id, word, member.pk, step, suggestion))
                changes.append((member.study_id, member.pk, case.target_id, word, str(step)))
        tallies.append((case.wanted, case.wanted, sorted(tally.barred), tally.spread, case.pk))
    saved = {"state": Card.State.SAVED, "saved_at": timezone.now()}
    _insert(Card, "case member rows search seconds", cards, **saved)
    _insert(Judgement, "target word member step suggested", judgements)
    _insert(Change, "study member target subject after", changes, kind=Change.Kind.JUDGEMENT)
    bulk.update(Case, ["judged", "taken", "barred", "spread"], tallies)


def _insert(
    model: type[models.Model], names: str, rows: Iterable[tuple[Any, ...]], **constants: Any
) -> None:
    """Fields that are not named get `constants`, or their defaults."""
    fields = {field.name: field for field in model._meta.fields if not field.primary_key}
    columns = [fields.pop(name).attname for name in names.split()]
    columns += [field.attname for field in fields.values()]
    rest = tuple(constants.get(name, field.get_default()) for name, field in fields.items())
    bulk.insert(model, columns, (row + rest for row in rows))
