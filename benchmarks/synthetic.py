"""A study of any size, made of seeded noise and stored in bulk. Only its shape is realistic."""

import json
import math
import random
from collections.abc import Iterable
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone

from annotation import items
from annotation.models import Assignment, Change, Item, Judgement, Suggestion
from annotation.tally import Tally
from corpora.models import Band, Order, Pair, SentenceSet, Target, Variant
from predictions.models import Candidate, Prediction, Run
from studies import members
from studies.models import Membership, Role, Study, User

WORDS = 5
CANDIDATES = 5
SYLLABLES = [consonant + vowel for consonant in "bcdflmnprstv" for vowel in "aeiou"]
COUNTS = {Band.HIGH: 200_000, Band.LOW: 5_000, Band.VERY_LOW: 300, Band.RARE: 0}
STEP_WEIGHTS = [1, 20, 25, 35, 3, 5, 6, 2, 3]
PAIRS_AT_ONCE = items.CHUNK // (2 * WORDS)


def build(
    targets: int, annotators: int = 2, suggested: bool = True, graded: float = 0.0, seed: int = 1
) -> dict[str, Any]:
    """Ten targets a pair, one run, and the first `graded` share of the grading order judged.

    Returns ids. The accounts have no password: `lead<study>` is an admin and a researcher, and
    `annotator<study>-<n>` are the annotators. JSON in and out, for `Installation.call`.
    """
    chance = random.Random(seed)
    with transaction.atomic():
        study = members.create_study(None, f"Synthetic, {targets:,} targets", "it")
        study.seed = seed
        study.save()
        lead = _join(study, f"lead{study.pk}", Role.ADMIN, Role.RESEARCHER)
        team = [
            _join(study, f"annotator{study.pk}-{n + 1}", Role.ANNOTATOR) for n in range(annotators)
        ]
        sentence_set = SentenceSet.objects.create(
            study=study, name="Synthetic", tagger="synthetic", is_ready=True
        )
        run = Run.objects.create(
            sentence_set=sentence_set, model="synthetic", model_label="Synthetic", revision="0"
        )
        positions = range(math.ceil(targets / (2 * WORDS)))
        for start in positions[::PAIRS_AT_ONCE]:
            made = _sentences(sentence_set, positions[start : start + PAIRS_AT_ONCE], chance)
            steps = _predict(run, made, chance)
            items.sync(study, [target.pk for target in made])
            if suggested:
                _suggest(steps)
            due = Item.objects.filter(target__in=made, draw__lt=graded)
            _judge(due.order_by("target"), steps, team, suggested, chance)
    return {
        "study": study.pk,
        "set": sentence_set.pk,
        "run": run.pk,
        "lead": lead.user_id,
        "annotators": [member.user_id for member in team],
    }


def _join(study: Study, username: str, *roles: Role) -> Membership:
    return members.join(study, User.objects.create(username=username), roles)


def _word(chance: random.Random) -> str:
    return "".join(chance.choices(SYLLABLES, k=3))


def _sentences(sentence_set: SentenceSet, positions: range, chance: random.Random) -> list[Target]:
    pairs = Pair.objects.bulk_create(
        Pair(
            sentence_set=sentence_set,
            code=str(position + 1),
            position=position,
            domain=("poetry", "newswire", "newswire")[position % 3],
            structures=[chance.choice(["fronting", "inversion", "hyperbaton"])],
            draw=chance.random(),
        )
        for position in positions
    )
    variants, targets = [], []
    for pair in pairs:
        words = [(_word(chance), chance.choices(list(Band), [6, 2, 1, 1])[0]) for _ in range(WORDS)]
        for order, step in ((Order.NON_CANONICAL, -1), (Order.CANONICAL, 1)):
            text = " e ".join(word for word, _ in words[::step]) + "."
            variants.append(Variant(pair=pair, order=order, text=text, tokens=2 * WORDS - 1))
            for index, (word, band) in enumerate(words):
                start = range(WORDS)[::step][index] * len(f"{word} e ")
                targets.append(
                    Target(
                        sentence_set=sentence_set,
                        variant=variants[-1],
                        start=start,
                        end=start + len(word),
                        word=word,
                        lemma=word,
                        category="NOUN",
                        morphology="Gender=Fem|Number=Plur",
                        count=int(COUNTS[band] * chance.uniform(0.5, 1.5)),
                        band=band,
                        band_source="synthetic",
                    )
                )
    Variant.objects.bulk_create(variants)
    Target.objects.bulk_create(targets)
    twins = [
        (targets[index + (WORDS if index // WORDS % 2 == 0 else -WORDS)].pk, target.pk)
        for index, target in enumerate(targets)
    ]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Target._meta.db_table} SET twin_id = %s WHERE id = %s", twins)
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
            word, kind, step = _word(chance) + SYLLABLES[rank], Candidate.Kind.WORD, 0
            if rank == prediction.hit_rank:
                word, kind = prediction.target.word, Candidate.Kind.IDENTICAL
            elif chance.random() < 0.08:
                kind = Candidate.Kind.FRAGMENT
            else:
                step = steps[prediction.target_id, word] = _step(chance)
            cosine = 1 if rank == prediction.hit_rank else step / 25 + chance.uniform(0, 0.4)
            candidates.append((prediction.pk, rank, word, word, kind.value, top / rank, cosine))
    _insert(Candidate, "prediction rank text word kind probability cosine", candidates)
    return steps


def _step(chance: random.Random) -> int:
    return chance.choices(range(len(STEP_WEIGHTS)), STEP_WEIGHTS)[0]


def _suggest(steps: dict[tuple[int, str], int]) -> None:
    rows = [(target, word, step, word) for (target, word), step in steps.items()]
    _insert(Suggestion, "target word step lemma", rows, evidence="noun, fem pl", category="NOUN")


def _judge(
    due: Iterable[Item],
    steps: dict[tuple[int, str], int],
    team: list[Membership],
    suggested: bool,
    chance: random.Random,
) -> None:
    assignments, judgements, changes, tallies = [], [], [], []
    for item in due:
        shown = {
            word: steps[item.target_id, word] if suggested and item.wanted == 1 else None
            for word in item.words
        }
        rows = [{"word": w, "text": w, "suggested": s, "evidence": ""} for w, s in shown.items()]
        tally, people = Tally(item.words, item.wanted), chance.sample(team, item.wanted)
        for member in people:
            assignments.append((item.pk, member.pk, json.dumps(rows), chance.uniform(3, 15)))
            for word, suggestion in shown.items():
                step = steps[item.target_id, word] if chance.random() < 0.85 else _step(chance)
                tally.judge(member.number, word, step)
                judgements.append((item.target_id, word, member.pk, step, suggestion))
                changes.append((member.study_id, member.pk, item.target_id, word, str(step)))
        barred = "".join(f",{number}" for number in sorted(tally.barred)) + ","
        tallies.append((item.wanted, item.wanted, barred, tally.spread, item.pk))
    saved = {"state": Assignment.State.SAVED, "saved_at": timezone.now()}
    _insert(Assignment, "item member rows seconds", assignments, **saved)
    _insert(Judgement, "target word member step suggested", judgements)
    _insert(Change, "study member target subject after", changes, kind=Change.Kind.JUDGEMENT)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Item._meta.db_table} "
            "SET judged = %s, taken = %s, barred = %s, spread = %s WHERE id = %s",
            tallies,
        )


def _insert(
    model: type[models.Model], names: str, rows: Iterable[tuple[Any, ...]], **constants: Any
) -> None:
    """Several times as quick as `bulk_create`. Other fields get `constants`, or their defaults."""
    fields = {field.name: field for field in model._meta.fields if not field.primary_key}
    given = [fields.pop(name) for name in names.split()]
    rest = tuple(
        field.get_db_prep_save(constants.get(name, field.get_default()), connection)
        for name, field in fields.items()
    )
    columns = [f'"{field.column}"' for field in (*given, *fields.values())]
    places = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({places})",
            [row + rest for row in rows],
        )
