"""What a save is, on a card or a case, and what keeps a stale screen from undoing newer work."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext, ngettext

from annotation.models import Card, Case
from annotation.scale import TABLE_1_FINGERPRINT, Scale
from studies.errors import Conflict, Refusal

# A card's or a case's fields, by their names in the API. `steps` holds a step or None by word.
Values = Mapping[str, Any]
# The name of one of those fields, and the word if it is `steps`.
ValueName = tuple[str, str]
# A repeat comes within moments of its original, so long before this many other saves.
KEYS_REMEMBERED = 20


class Overtaken(Conflict):
    """The target is not as the save saw it. `now` is how it stands."""

    def __init__(self, now: Values, colleagues: Sequence[str] = ()) -> None:
        message = gettext("This target was changed elsewhere after you opened it.")
        if colleagues:
            message = ngettext(
                "%(names)s changed this target after you opened it.",
                "%(names)s changed this target after you opened it.",
                len(colleagues),
            ) % {"names": get_text_list(list(colleagues), gettext("and"))}
        super().__init__(message)
        self.now = now


class OtherScale(Conflict):
    def __init__(self) -> None:
        super().__init__(
            gettext(
                "These steps were chosen on a scale that the study does not have, so the target "
                "must be graded again. (A program names its scale in “scale”.)"
            )
        )


class Gone(Refusal):
    status = 410

    def __init__(self) -> None:
        super().__init__(
            gettext(
                "The site does not have this target as you were shown it. "
                "That happens when it is restored from a backup."
            )
        )


@dataclass(frozen=True)
class Save:
    """Whatever `changes` does not mention stays as it is.

    A save with `saw` holds only while the target is as it saw it, and `key` marks its repeats.
    One without it holds only if its `version` is higher than the stored one.
    """

    changes: Values
    saw: Values | None = None
    key: str = ""
    version: int = 0
    # The fingerprint of the scale that its steps were chosen on.
    scale: str = TABLE_1_FINGERPRINT

    def is_spent(self, stored: Card | Case) -> bool:
        """Whether it is a repeat, or an old version, and so must have no effect."""
        if self.saw is None:
            return self.version <= stored.version
        return self.key in stored.save_keys

    def check_target(self, case: Case) -> None:
        """A database put back from a copy may give out ids again, to other targets."""
        if self.saw and self.saw.get("fingerprint", case.fingerprint) != case.fingerprint:
            raise Gone

    def check_scale(self, scale: Scale) -> None:
        """A key that was pressed on one scale must never be stored as a step of another."""
        chosen = (self.changes.get("steps") or {}).values()
        keys = [key for key in chosen if key is not None]
        if keys and self.scale != scale.fingerprint:
            raise OtherScale
        if any(key > scale.top.key for key in keys):
            message = gettext("The steps of this study's scale go from 0 to %(top)s.")
            raise Refusal(message % {"top": scale.top.key})

    def overtaken(self, now: Values) -> list[ValueName]:
        """The values that are neither as it saw them nor already what it asks for."""
        asked, stored = _one_by_one(self.changes), _one_by_one(now)
        return [
            name
            for name, seen in _one_by_one(self.saw or {}).items()
            if name in stored and stored[name] not in (seen, asked.get(name, seen))
        ]

    def marks(self, stored: Card | Case) -> dict[str, Any]:
        """The fields by which `is_spent` will know this save again."""
        if self.saw is None:
            return {"version": self.version}
        keys = [*stored.save_keys, self.key] if self.key else stored.save_keys
        milliseconds = round(time.time() * 1000)
        return {
            "version": max(milliseconds, stored.version + 1),
            "save_keys": keys[-KEYS_REMEMBERED:],
        }


def _one_by_one(values: Values) -> dict[ValueName, Any]:
    """By field and word: each word's step becomes a value of its own, beside the other fields."""
    fields = {(name, ""): value for name, value in values.items() if name != "steps"}
    steps = {("steps", word): step for word, step in (values.get("steps") or {}).items()}
    return fields | steps
