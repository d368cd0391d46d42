"""Turns the engine's outcomes into rows."""

from collections.abc import Mapping

from corpora.models import Target
from corpora.text import fold
from predictions.engine.values import Guess, Outcome
from predictions.models import Candidate, Prediction, Run
from predictions.signals import predictions_stored
from studies.models import Study


def _kind(guess: Guess, target: str) -> Candidate.Kind:
    if not guess.is_word:
        return Candidate.Kind.NO_WORD
    if guess.is_fragment:
        return Candidate.Kind.FRAGMENT
    return Candidate.Kind.IDENTICAL if fold(guess.text) == fold(target) else Candidate.Kind.WORD


def unsaved(word: str, outcome: Outcome) -> tuple[Prediction, list[Candidate]]:
    prediction = Prediction(
        pieces=outcome.pieces,
        surprisal=outcome.surprisal,
        entropy=outcome.entropy,
        target_rank=outcome.target_rank,
        is_windowed=outcome.is_windowed,
    )
    candidates = [
        Candidate(
            prediction=prediction,
            rank=rank,
            text=guess.text,
            word=fold(guess.text),
            kind=_kind(guess, word),
            probability=guess.probability,
            cosine=guess.cosine,
        )
        for rank, guess in enumerate(outcome.guesses, 1)
    ]
    hits = (each.rank for each in candidates if each.kind == Candidate.Kind.IDENTICAL)
    prediction.hit_rank = next(hits, None)
    return prediction, candidates


def store(run: Run, outcomes: Mapping[Target, Outcome]) -> None:
    """Call it in a transaction. Skips targets that are retired or already predicted."""
    Study.touch(run.sentence_set.study_id)
    targets = list(run.unpredicted().filter(pk__in=[target.pk for target in outcomes]))
    predictions, candidates = [], []
    for target in targets:
        prediction, its_candidates = unsaved(target.word, outcomes[target])
        prediction.run, prediction.target = run, target
        predictions.append(prediction)
        candidates += its_candidates
    Prediction.objects.bulk_create(predictions)
    Candidate.objects.bulk_create(candidates)
    if targets:
        predictions_stored.send(Run, run=run, target_ids=[target.pk for target in targets])
