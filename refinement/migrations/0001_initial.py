import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('teams', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ReflectionRun',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('format', models.PositiveSmallIntegerField(default=1)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('complete', 'Complete'), ('cancelled', 'Cancelled'), ('failed', 'Failed')], default='queued', max_length=16, verbose_name='status')),
                ('error', models.JSONField(blank=True, null=True, verbose_name='error')),
                ('provider', models.CharField(blank=True, max_length=32, verbose_name='provider')),
                ('language', models.CharField(max_length=16)),
                ('author_id', models.UUIDField()),
                ('author_name', models.CharField(max_length=150, verbose_name='author')),
                ('finished_at', models.DateTimeField(blank=True, null=True, verbose_name='finished')),
                ('task', models.TextField(verbose_name='task')),
                ('options', models.JSONField(verbose_name='options')),
                ('reason', models.CharField(blank=True, choices=[('low_severity', 'The critique found nothing serious.'), ('minimal_change', 'The last revision changed almost nothing.'), ('score_plateau', 'The last revisions did not raise the score.'), ('max_iterations', 'It reached the most iterations allowed.')], max_length=32, verbose_name='why it stopped')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='teams.team', verbose_name='team')),
            ],
            options={
                'verbose_name': 'reflection',
                'verbose_name_plural': 'reflections',
            },
        ),
        migrations.CreateModel(
            name='Lesson',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('kind', models.CharField(choices=[('image', 'Image prompt'), ('text', 'Text')], max_length=8, verbose_name='kind')),
                ('task', models.TextField(verbose_name='task')),
                ('keywords', models.TextField(verbose_name='keywords')),
                ('problem', models.TextField(verbose_name='what was wrong')),
                ('before', models.TextField(verbose_name='before')),
                ('after', models.TextField(verbose_name='after')),
                ('score_before', models.FloatField(verbose_name='score before')),
                ('score_after', models.FloatField(verbose_name='score after')),
                ('source_id', models.UUIDField(verbose_name='source')),
                ('is_practice', models.BooleanField(default=False, verbose_name='practice')),
                ('forgotten_at', models.DateTimeField(blank=True, null=True, verbose_name='forgotten')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='teams.team', verbose_name='team')),
            ],
            options={
                'verbose_name': 'lesson',
                'verbose_name_plural': 'lessons',
                'indexes': [models.Index(fields=['team', 'forgotten_at', 'created_at'], name='lessons_kept')],
            },
        ),
        migrations.CreateModel(
            name='ReflectionStep',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('number', models.PositiveSmallIntegerField(verbose_name='number')),
                ('record', models.JSONField(verbose_name='record')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='refinement.reflectionrun', verbose_name='reflection')),
            ],
            options={
                'verbose_name': 'reflection step',
                'verbose_name_plural': 'reflection steps',
                'ordering': ['number'],
                'constraints': [models.UniqueConstraint(fields=('run', 'number'), name='one_reflection_step')],
            },
        ),
    ]
