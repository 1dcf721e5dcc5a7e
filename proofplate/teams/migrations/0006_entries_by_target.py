from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('teams', '0005_invitations_by_email'),
    ]

    operations = [
        migrations.AddIndex(
            model_name='auditentry',
            index=models.Index(fields=['target_id'], name='teams_audit_target__b4b77f_idx'),
        ),
    ]
