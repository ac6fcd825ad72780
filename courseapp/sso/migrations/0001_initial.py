from django.db import migrations, models

from courseapp.initial_migration import InitialMigration


class Migration(InitialMigration):
    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("url", models.CharField(max_length=500, primary_key=True, serialize=False)),
                ("content", models.BinaryField(default=b"")),
                ("fetched_at", models.DateTimeField(null=True)),
                ("tried_at", models.DateTimeField()),
                ("problem", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Handshake",
            fields=[
                ("token_hash", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("step", models.CharField(max_length=20)),
                ("device", models.CharField(blank=True, max_length=64)),
                ("details", models.JSONField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
    ]
