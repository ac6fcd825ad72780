import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = [
        ("assessments", "0001_initial"),
        ("courses", "0001_initial"),
        ("people", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Key",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kid", models.CharField(max_length=64, unique=True)),
                ("private", models.TextField()),
                ("public", models.JSONField()),
                ("signs_from", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="LmsCourse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment", models.CharField(max_length=255)),
                ("context_id", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=200)),
                ("section", models.CharField(blank=True, max_length=200)),
                ("chosen", models.JSONField(default=dict)),
                ("launched_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("checked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("members_url", models.TextField(default="")),
                ("line_items_url", models.TextField(default="")),
                ("line_items_scope", models.TextField(default="")),
                ("synced_at", models.DateTimeField(null=True)),
                ("sync_notes", models.JSONField(default=list)),
                ("drops_held", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("paused_until", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lms_courses",
                        to="courses.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LineItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("summary", models.CharField(default="", max_length=64)),
                (
                    "assessment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="assessments.assessment",
                    ),
                ),
                (
                    "lms_course",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="line_items",
                        to="lti.lmscourse",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=255)),
                ("role", models.CharField(max_length=10)),
                ("is_active", models.BooleanField(default=True)),
                ("launched_at", models.DateTimeField(null=True)),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lms_members",
                        to="people.enrolment",
                    ),
                ),
                (
                    "lms_course",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="lti.lmscourse",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passback",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("wanted", models.CharField(default="", max_length=60)),
                ("sent", models.CharField(default="", max_length=60)),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("stamped_at", models.DateTimeField(null=True)),
                ("is_submitted", models.BooleanField(default=False)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(default="")),
                (
                    "line_item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passbacks",
                        to="lti.lineitem",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="lti.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("issuer", models.CharField(max_length=500)),
                ("client_id", models.CharField(max_length=255)),
                ("deployments", models.TextField(blank=True)),
                ("addresses", models.TextField()),
                ("login_url", models.CharField(max_length=500)),
                ("token_url", models.CharField(max_length=500)),
                ("keys_url", models.CharField(max_length=500)),
                ("token_audience", models.CharField(blank=True, max_length=500)),
                ("is_enabled", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("issuer", "client_id"), name="one_registration_each")
                ],
            },
        ),
        migrations.AddField(
            model_name="lmscourse",
            name="platform",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="courses", to="lti.platform"
            ),
        ),
        migrations.AddConstraint(
            model_name="lineitem",
            constraint=models.UniqueConstraint(fields=("lms_course", "url"), name="a_line_item_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("lms_course", "subject"), name="a_member_once"),
        ),
        migrations.AddIndex(
            model_name="passback",
            index=models.Index(
                condition=models.Q(("problem", ""), _negated=True),
                fields=["line_item"],
                name="troubled_passbacks",
            ),
        ),
        migrations.AddConstraint(
            model_name="passback",
            constraint=models.UniqueConstraint(fields=("line_item", "member"), name="one_passback_each"),
        ),
        migrations.AddConstraint(
            model_name="lmscourse",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment", "context_id"), name="linked_once"
            ),
        ),
    ]
