from django.db import migrations

CUT_THE_KEYS = """
UPDATE django_admin_log SET object_repr = '…' || right(object_repr, 4)
WHERE content_type_id IN (SELECT id FROM django_content_type WHERE app_label = 'authtoken')
"""


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("conversations", "0017_private_scenarios"),
    ]

    operations = [migrations.RunSQL([CUT_THE_KEYS], migrations.RunSQL.noop)]
