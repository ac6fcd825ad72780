from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("gradebook", "0001_initial")]

    operations = [
        migrations.AddIndex(
            "mark",
            models.Index(
                fields=["column"],
                condition=models.Q(earned=None, given=None, is_excused=False),
                name="unmarked_cells",
            ),
        ),
    ]
