import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = [
        ("assessments", "0001_initial"),
        ("courses", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("variant_number", models.PositiveIntegerField()),
                ("variant", models.TextField()),
                ("is_practice", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revealed_at", models.DateTimeField(null=True)),
                ("draft", models.JSONField(null=True)),
                ("drafted_at", models.DateTimeField(null=True)),
                ("decimal_mark", models.CharField(default=".", max_length=1)),
                (
                    "exercise",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="courses.exercise"),
                ),
                (
                    "sitting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attempts",
                        to="assessments.sitting",
                    ),
                ),
                (
                    "slot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attempts",
                        to="assessments.slot",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="courses.version"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content", models.TextField()),
                ("graded_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "marker",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="courses.version"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("response", models.JSONField()),
                ("decimal_mark", models.CharField(max_length=1)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_draft", models.BooleanField(default=False)),
                ("private", models.BooleanField()),
                ("counts", models.BooleanField()),
                ("status", models.CharField(db_index=True, max_length=10)),
                ("score", models.FloatField(null=True)),
                ("diagnosis", models.TextField(default="")),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="attempts.attempt",
                    ),
                ),
                (
                    "exercise",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="courses.exercise"),
                ),
                (
                    "grade",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="attempts.grade",
                    ),
                ),
                (
                    "sitting",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="assessments.sitting",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="grade",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="grades", to="attempts.submission"
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="latest",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="attempts.submission",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["student", "exercise"], name="attempts_su_student_8e611d_idx"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["student", "exercise"], name="attempts_at_student_5e1fcc_idx"),
        ),
    ]
