from decimal import Decimal

import django.db.models.deletion
from django.db import migrations, models

from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = [
        ("courses", "0001_initial"),
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assessment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("homework", "Homework"), ("quiz", "Quiz"), ("exam", "Exam")],
                        default="homework",
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("instructions", models.TextField(blank=True)),
                ("is_published", models.BooleanField(default=False)),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("minutes", models.PositiveIntegerField(blank=True, null=True)),
                ("access_code", models.CharField(blank=True, max_length=60)),
                ("attempts", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "keeps",
                    models.CharField(
                        choices=[("best", "The best answer"), ("last", "The last answer")],
                        default="best",
                        max_length=4,
                    ),
                ),
                ("late_percent", models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=5)),
                ("takes_late_days", models.BooleanField(default=True)),
                ("shows_hints", models.BooleanField(default=False)),
                (
                    "marks_when",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "At once"),
                            (1, "When the student has finished"),
                            (2, "When it has closed for everyone"),
                            (3, "When staff release them"),
                        ],
                        default=2,
                    ),
                ),
                (
                    "reasons_when",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "At once"),
                            (1, "When the student has finished"),
                            (2, "When it has closed for everyone"),
                            (3, "When staff release them"),
                        ],
                        default=2,
                    ),
                ),
                (
                    "solutions_when",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "At once"),
                            (1, "When the student has finished"),
                            (2, "When it has closed for everyone"),
                            (3, "When staff release them"),
                        ],
                        default=2,
                    ),
                ),
                ("released_at", models.DateTimeField(blank=True, null=True)),
                ("begins_at", models.DateTimeField(blank=True, null=True)),
                ("over_at", models.DateTimeField(blank=True, null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assessments",
                        to="courses.course",
                    ),
                ),
            ],
            options={
                "ordering": [models.OrderBy(models.F("due_at"), nulls_last=True), "id"],
            },
        ),
        migrations.CreateModel(
            name="Sitting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("started_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField(null=True)),
                ("reopened_until", models.DateTimeField(null=True)),
                ("handed_in_at", models.DateTimeField(null=True)),
                ("is_collected", models.BooleanField(default=False)),
                ("is_set_aside", models.BooleanField(default=False)),
                ("late_days_used", models.PositiveIntegerField(default=0)),
                (
                    "assessment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sittings",
                        to="assessments.assessment",
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sittings",
                        to="people.enrolment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reopening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stopped_at", models.DateTimeField()),
                ("until", models.DateTimeField()),
                (
                    "sitting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reopenings",
                        to="assessments.sitting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("pick", models.PositiveIntegerField(default=1)),
                ("points", models.DecimalField(decimal_places=2, max_digits=6)),
                ("is_removed", models.BooleanField(default=False)),
                (
                    "assessment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slots",
                        to="assessments.assessment",
                    ),
                ),
                ("exercises", models.ManyToManyField(related_name="slots", to="courses.exercise")),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opens_at", models.DateTimeField(blank=True, null=True)),
                ("due_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("extra_minutes", models.PositiveIntegerField(default=0)),
                ("extra_attempts", models.PositiveIntegerField(default=0)),
                (
                    "assessment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="assessments.assessment",
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="extensions",
                        to="people.enrolment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("assessment", "enrolment"), name="one_extension_each")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="sitting",
            index=models.Index(
                condition=models.Q(("is_collected", False)), fields=["ends_at"], name="uncollected"
            ),
        ),
        migrations.AddConstraint(
            model_name="sitting",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_set_aside", False)),
                fields=("assessment", "enrolment"),
                name="one_sitting_each",
            ),
        ),
    ]
