from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("refinement", "0003_deleted_runs")]

    operations = [migrations.RenameField("refinementsession", "patron", "callback")]
