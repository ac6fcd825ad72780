import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = [
        ("assessments", "0001_initial"),
        ("attempts", "0001_initial"),
        ("courses", "0001_initial"),
        ("people", "0001_initial"),
        ("queue", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Regrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("in_lessons", models.BooleanField()),
                ("in_assessments", models.BooleanField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("previewed_at", models.DateTimeField(null=True)),
                ("respelt", models.JSONField(default=dict)),
                ("is_reworded", models.BooleanField(default=False)),
                ("reason", models.TextField(default="")),
                ("never_lower", models.BooleanField(default=True)),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("is_overtaken", models.BooleanField(default=False)),
                ("previewed_through", models.BigIntegerField(default=0)),
                ("applied_through", models.BigIntegerField(default=0)),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="assessments.assessment",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "exercise",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="regrades",
                        to="courses.exercise",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="queue.task",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="courses.version"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_applied", models.BooleanField(default=False)),
                ("before", models.BigIntegerField()),
                ("after", models.BigIntegerField()),
                ("after_never_lower", models.BigIntegerField()),
                ("is_overridden", models.BooleanField(default=False)),
                (
                    "assessment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="assessments.assessment",
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="people.enrolment"
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="regrading.regrade",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_applied", models.BooleanField(default=False)),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("raised", "Raised"),
                            ("same", "Same"),
                            ("lowered", "Lowered"),
                            ("not_lowered", "Not Lowered"),
                            ("by_hand", "By Hand"),
                            ("left", "Left"),
                        ],
                        max_length=12,
                    ),
                ),
                ("score", models.FloatField(null=True)),
                ("cause", models.TextField(default="")),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="attempts.attempt"
                    ),
                ),
                (
                    "grade",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="regrading",
                        to="attempts.grade",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="regradings",
                        to="attempts.submission",
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="regrading.regrade",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rerun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("content", models.TextField()),
                (
                    "regrade",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reruns",
                        to="regrading.regrade",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("regrade", "fingerprint"), name="run_once")],
            },
        ),
    ]
