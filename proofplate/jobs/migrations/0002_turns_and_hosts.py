from django.db import migrations, models

import proofplate.jobs.models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.RenameField("step", "woken_at", "due_at"),
        migrations.AlterField(
            "step", "due_at", models.DateTimeField(default=proofplate.jobs.models.a_lease_from_now)
        ),
        migrations.AddIndex(
            "step", models.Index(fields=["team", "queue", "started_at"], name="steps_by_turn")
        ),
        migrations.CreateModel(
            name="SharedSetup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_fingerprint", models.CharField(max_length=64)),
                ("storage_mark", models.CharField(blank=True, max_length=64)),
            ],
        ),
    ]
