from typing import Any

from django.db import migrations, models

from cloze.upgrading import BUILT_IN_TEXTS


def empty_built_in_texts(apps: Any, schema_editor: Any) -> None:
    collections = apps.get_model("cloze", "Collection").objects
    for name, text in BUILT_IN_TEXTS.items():
        collections.filter(**{name: text}).update(**{name: ""})


class Migration(migrations.Migration):
    dependencies = [
        ("cloze", "0002_collecting"),
    ]

    operations = [
        migrations.AlterField(
            model_name="collection",
            name="agree_label",
            field=models.CharField(blank=True, max_length=60, verbose_name="button to agree"),
        ),
        migrations.AlterField(
            model_name="collection",
            name="answer_label",
            field=models.CharField(
                blank=True, max_length=60, verbose_name="label of the answer box"
            ),
        ),
        migrations.AlterField(
            model_name="collection",
            name="next_label",
            field=models.CharField(blank=True, max_length=60, verbose_name="button to answer"),
        ),
        migrations.AlterField(
            model_name="collection",
            name="refusal_text",
            field=models.CharField(
                blank=True,
                help_text="The reason follows it.",
                max_length=300,
                verbose_name="when someone cannot take part",
            ),
        ),
        migrations.AlterField(
            model_name="collection",
            name="retry_text",
            field=models.CharField(
                blank=True, max_length=300, verbose_name="when an answer was not saved"
            ),
        ),
        migrations.AlterField(
            model_name="collection",
            name="skip_label",
            field=models.CharField(
                blank=True, max_length=60, verbose_name="button to leave a blank"
            ),
        ),
        migrations.AlterField(
            model_name="collection",
            name="thanks",
            field=models.TextField(blank=True, max_length=20000, verbose_name="text at the end"),
        ),
        migrations.AlterField(
            model_name="collection",
            name="title",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.RunPython(empty_built_in_texts),
    ]
