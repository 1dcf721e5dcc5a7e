from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('refinement', '0002_patron'),
    ]

    operations = [
        migrations.AddField(
            model_name='refinementsession',
            name='deleted_at',
            field=models.DateTimeField(blank=True, null=True, verbose_name='deleted'),
        ),
        migrations.AddField(
            model_name='reflectionrun',
            name='deleted_at',
            field=models.DateTimeField(blank=True, null=True, verbose_name='deleted'),
        ),
    ]
