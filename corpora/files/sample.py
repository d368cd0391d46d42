"""The first rows of a table, from which the roles of its columns are guessed."""

from collections.abc import Callable, Iterable, Sequence

from corpora.files import conllu
from corpora.files.columns import Roles, columns_in
from corpora.files.tables import HEAD_ROWS, Row, heading

# Enough to meet an item twice in a file that is sorted by variant.
SAMPLED_ROWS = 5_000


class SampledTable:
    """With the roles that its columns have been given so far."""

    def __init__(self, columns: Sequence[str], rows: Sequence[Row], chosen: Roles) -> None:
        self.index = {name: at for at, name in enumerate(columns) if name != conllu.TOKENS}
        self.rows = [cells for _, cells in rows[:SAMPLED_ROWS] if cells != columns]
        self.chosen = chosen
        self.roles = dict(chosen)

    def of(self, *roles: str) -> list[str]:
        return [column for role in roles for column in self.roles.get(role, [])]

    def give(self, role: str, columns: Sequence[str]) -> None:
        """Never against a person's choice. The columns lose any role that was guessed for them."""
        if role in self.chosen or not columns or set(columns) & set(columns_in(self.chosen)):
            return
        self.take_back(*(other for other in self.roles if set(columns) & set(self.roles[other])))
        self.roles[role] = list(columns)

    def take_back(self, *roles: str) -> None:
        for role in set(roles) - self.chosen.keys():
            self.roles.pop(role, None)

    def free(self, *or_guessed_as: str) -> list[str]:
        held = {r: c for r, c in self.roles.items() if r in self.chosen or r not in or_guessed_as}
        taken = set(columns_in(held))
        return [column for column in self.index if column not in taken]

    def headed(self, names: Iterable[str], *or_guessed_as: str) -> list[str]:
        """The free columns that have any of these headings, in the order of `names`."""
        named = {heading(column): column for column in reversed(self.free(*or_guessed_as))}
        return [named[name] for name in names if name in named]

    def first_cells(self, column: str) -> list[str]:
        return [cell for row in self.rows[:HEAD_ROWS] if (cell := row[self.index[column]])]

    def mostly(self, column: str, test: Callable[[str], object]) -> bool:
        cells = self.first_cells(column)
        return sum(bool(test(cell)) for cell in cells) > len(cells) / 2

    def tuples(self, columns: Sequence[str]) -> list[tuple[str, ...]]:
        places = [self.index[column] for column in columns]
        return [tuple(row[at] for at in places) for row in self.rows]

    def count(self, columns: Sequence[str]) -> int:
        """Of the different combinations that their cells have."""
        return len(set(self.tuples(columns)))

    def repeats(self, columns: Sequence[str]) -> bool:
        return commonly_repeat(self.tuples(columns))


def commonly_repeat(keys: Sequence[tuple[str, ...]]) -> bool:
    """Whether rows share their keys as a rule, and not by a slip or two."""
    return bool(keys) and len(set(keys)) <= len(keys) * 2 / 3
