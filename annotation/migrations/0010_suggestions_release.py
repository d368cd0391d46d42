from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0009_no_stored_english"),
    ]

    operations = [
        migrations.AddField(
            model_name="plan",
            name="suggestions_release",
            field=models.CharField(blank=True, max_length=20),
        ),
    ]
