import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = [
        ("courses", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("card", models.JSONField()),
                ("due_at", models.DateTimeField()),
                ("first_try", models.FloatField()),
                (
                    "exercise",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="courses.exercise"),
                ),
                (
                    "student",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("student", "exercise"), name="one_review_each")
                ],
            },
        ),
    ]
