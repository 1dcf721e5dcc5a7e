import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('prompthistory', '0003_merges'),
    ]

    operations = [
        migrations.AddField(
            model_name='document',
            name='held_counts',
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='document',
            name='is_arriving',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='documentimport',
            name='change_counts',
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name='ImportPart',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('kind', models.CharField(max_length=16)),
                ('number', models.PositiveIntegerField(default=0)),
                ('rows', models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('record', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='prompthistory.documentimport')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
