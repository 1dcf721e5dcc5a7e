from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('prompthistory', '0005_import_parts'),
    ]

    operations = [
        migrations.AddField(
            model_name='generatedimage',
            name='erased_at',
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
