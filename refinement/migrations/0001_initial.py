import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('prompthistory', '0001_initial'),
        ('teams', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='RefinementIteration',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='created')),
                ('number', models.PositiveSmallIntegerField(verbose_name='number')),
                ('judge_model', models.CharField(blank=True, max_length=200, verbose_name='judge')),
                ('record', models.JSONField(verbose_name='record')),
                ('image', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='prompthistory.generatedimage', verbose_name='image')),
            ],
            options={
                'verbose_name': 'refinement iteration',
                'verbose_name_plural': 'refinement iterations',
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='RefinementSession',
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
                ('use_lessons', models.BooleanField(verbose_name='uses lessons')),
                ('lesson_similarity', models.FloatField()),
                ('is_practice', models.BooleanField(default=False, verbose_name='practice')),
                ('state', models.JSONField(verbose_name='state')),
                ('user_prompt', models.TextField(verbose_name='prompt')),
                ('strategy', models.CharField(choices=[('rewrite', 'Rewrite the prompt'), ('edit', 'Edit the best image'), ('best_of_n', 'Best of N')], max_length=16, verbose_name='strategy')),
                ('stopping_reason', models.CharField(blank=True, choices=[('target_achieved', 'Target achieved'), ('vision_risk_prevented', 'Stopped before it drifted'), ('low_confidence_stall', 'The judge was unsure'), ('diminishing_returns', 'No further gain'), ('rewrite_budget_exhausted', 'Rewrites used up'), ('max_iterations_reached', 'Images used up'), ('no_acceptable_result', 'No acceptable result'), ('model_limitation_inferred', 'Beyond the models')], max_length=32, verbose_name='why it stopped')),
                ('chosen_by', models.CharField(blank=True, max_length=150, verbose_name='chosen by')),
                ('based_on', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='prompthistory.promptversion')),
                ('best', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='refinement.refinementiteration', verbose_name='best image')),
                ('chosen', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='refinement.refinementiteration', verbose_name='chosen image')),
                ('parent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='children', to='refinement.refinementsession', verbose_name='based on')),
                ('position', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='prompthistory.promptposition', verbose_name='prompt position')),
                ('reference', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='teams.storedfile')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='teams.team', verbose_name='team')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='prompthistory.promptversion')),
            ],
            options={
                'verbose_name': 'refinement session',
                'verbose_name_plural': 'refinement sessions',
            },
        ),
        migrations.AddField(
            model_name='refinementiteration',
            name='session',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='iterations', to='refinement.refinementsession', verbose_name='refinement session'),
        ),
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
        migrations.AddConstraint(
            model_name='refinementiteration',
            constraint=models.UniqueConstraint(fields=('session', 'number'), name='one_iteration'),
        ),
        migrations.AddConstraint(
            model_name='reflectionstep',
            constraint=models.UniqueConstraint(fields=('run', 'number'), name='one_reflection_step'),
        ),
    ]
