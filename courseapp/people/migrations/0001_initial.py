from decimal import Decimal

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import courseapp.accounts.links
from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = [
        ("courses", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("student", "Student"),
                            ("assistant", "Teaching assistant"),
                            ("instructor", "Instructor"),
                        ],
                        default="student",
                        max_length=10,
                    ),
                ),
                ("section", models.CharField(blank=True, max_length=200)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("dropped_at", models.DateTimeField(null=True)),
                ("is_claimed", models.BooleanField(default=False)),
                ("name", models.CharField(max_length=200)),
                ("email", models.CharField(blank=True, max_length=254)),
                ("first_name", models.CharField(blank=True, max_length=200)),
                ("last_name", models.CharField(blank=True, max_length=200)),
                ("login", models.CharField(blank=True, max_length=254)),
                ("student_id", models.CharField(blank=True, max_length=254)),
                ("lms", models.CharField(blank=True, max_length=20)),
                ("lms_id", models.CharField(blank=True, max_length=254)),
                ("hash_prefix", models.BooleanField(default=False)),
                (
                    "time_multiplier",
                    models.DecimalField(decimal_places=2, default=Decimal("1"), max_digits=4),
                ),
                ("extra_late_days", models.PositiveIntegerField(default=0)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="enrolments",
                        to="courses.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="enrolments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=courseapp.accounts.links.new_token, max_length=64, unique=True),
                ),
                ("mailed_at", models.DateTimeField(null=True)),
                (
                    "enrolment",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="people.enrolment"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JoinLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=courseapp.accounts.links.new_token, max_length=64, unique=True),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("student", "Student"),
                            ("assistant", "Teaching assistant"),
                            ("instructor", "Instructor"),
                        ],
                        max_length=10,
                    ),
                ),
                ("section", models.CharField(blank=True, max_length=200)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="join_links",
                        to="courses.course",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(fields=("user", "course"), name="one_place_each"),
        ),
    ]
