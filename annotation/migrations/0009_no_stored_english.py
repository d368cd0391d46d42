from collections.abc import Callable
from typing import Any

from django.db import migrations, models

from annotation import guidelines, upgrading
from corpora import bulk


def convert(model: Any, column: str, converted: Callable[[Any], Any]) -> None:
    for ids in bulk.batches(list(model.objects.values_list("pk", flat=True)), 5000):
        stored = model.objects.filter(pk__in=ids).values_list(column, "pk")
        bulk.update(model, [column], [(converted(value), pk) for value, pk in stored])


def store_codes(apps: Any, schema_editor: Any) -> None:
    convert(apps.get_model("annotation", "Suggestion"), "evidence", upgrading.evidence_as_codes)
    convert(apps.get_model("annotation", "Card"), "rows", upgrading.rows_with_codes)
    convert(apps.get_model("annotation", "Plan"), "guidelines", upgrading.own_guidelines)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_imports_carried_steps_and_budget")]

    operations = [
        migrations.AlterField(
            "Plan",
            "guidelines",
            models.TextField(blank=True, default=guidelines.default_guidelines, max_length=20000),
        ),
        migrations.RunPython(store_codes),
    ]
