"""Changes a table that has rows and foreign keys, and then its rows."""

from django.db import migrations, models

from tests.courseapp.operations.later_release.migrations import LATEST


def give_badges(apps, schema_editor):
    apps.get_model("people", "Enrolment").objects.update(badge=models.F("name"))


class Migration(migrations.Migration):
    dependencies = (("people", LATEST),)
    operations = (
        migrations.AddField("enrolment", "badge", models.TextField(db_default="")),
        migrations.RunPython(give_badges),
    )
