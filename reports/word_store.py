"""Stores a snapshot's words in a small SQLite file, which the web process reads without pandas."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

from reports.analysis.report import Report

OF_A_WORD = (
    "pair sentence id domain variant word start end band pieces score hit surprisal fully_graded"
)


def write(report: Report, path: Path) -> None:
    sample, counted, twins = report.sample, report.sample.counted, report.sample.twins
    leading = sample.sentences.drop_duplicates("pair").index
    opening = twins.opening.astype(str)
    words = sample.targets[OF_A_WORD.split()].join(
        [sample.stages, counted[["piece_group", "aligned"]]]
    )
    words = words.assign(
        leading=words.sentence.isin(leading),
        outside=words.band.isin(["very_low", "rare"]),
        several_pieces=words.pieces > 1,
        opening=pd.concat([opening, opening.set_axis(twins.twin)]),
        twin_score=counted.twin.map(counted.score),
    )
    candidates = sample.results.candidates
    rivals = [
        rival.outcomes.other_score.reset_index()
        .set_axis(["target", "score"], axis=1)
        .assign(rival=n)
        for n, rival in enumerate(report.rivals)
    ]
    tables = {
        "words": words.reset_index(names="target"),
        "sentences": sample.sentences[["text"]].reset_index(names="sentence"),
        "structures": sample.pairs.structures.explode()
        .to_frame("structure")
        .reset_index(names="pair"),
        "candidates": candidates[["target", "text", "kind", "value", "probability", "cosine"]],
        "rivals": pd.concat(
            [pd.DataFrame(columns=["target", "score", "rival"], dtype=float), *rivals]
        ),
    }
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA synchronous=OFF")
        for name, table in tables.items():
            table.to_sql(name, database, index=False, chunksize=20_000)
            database.execute(f"CREATE INDEX by_{name} ON {name} ({table.columns[0]})")
