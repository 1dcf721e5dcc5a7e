from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    operations = [
        migrations.RunSQL(
            "DELETE FROM api_rememberedrequest WHERE status IS NULL", migrations.RunSQL.noop
        ),
        migrations.AlterField(
            model_name="rememberedrequest", name="status", field=models.PositiveSmallIntegerField()
        ),
    ]
