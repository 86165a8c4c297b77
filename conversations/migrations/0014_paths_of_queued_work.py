"""Renames the functions that queued tasks call, and gives a key to each job and chore that was stored by its path."""

from django.core.signing import BadSignature
from django.db import migrations
from django_q.signing import SignedPackage

TASKS = {
    "conversations.jobs.work": "conversations.tasks.job",
    "conversations.workers.tasks.chore": "conversations.tasks.chore",
    "conversations.workers.tasks.job": "conversations.tasks.job",
    "conversations.workers.tasks.wake": "conversations.tasks.wake",
}
KEYS = {
    "commerce.importing.running.run_as_job": "import_file",
    "commerce.payments.poll_pending": "poll_payments",
    "conversations.alerts.deliver_due": "deliver_alerts",
    "conversations.approved_templates.sync_if_connected": "sync_templates",
    "conversations.backfill.recover_missed": "recover_missed",
    "conversations.jobs.resume": "resume_jobs",
    "conversations.privacy.apply_retention": "apply_retention",
    "conversations.scenarios.run_as_job": "run_scenarios",
    "escalations.reminders.check": "check_unattended_chats",
}


def rename(apps, schema_editor):
    for path, key in KEYS.items():
        apps.get_model("conversations", "Job").objects.filter(function=path).update(function=key)
    for row in apps.get_model("django_q", "OrmQ").objects.all():
        try:
            task = SignedPackage.loads(row.payload)
        except BadSignature:  # no worker would run it, and a tick finds its work anyway
            continue
        task["func"] = TASKS.get(task["func"], task["func"])
        if task["func"] == "conversations.tasks.chore":
            task["args"] = tuple(KEYS.get(path, path) for path in task["args"])
        row.payload = SignedPackage.dumps(task)
        row.save(update_fields=["payload"])


class Migration(migrations.Migration):
    dependencies = [("conversations", "0013_checks"), ("django_q", "0007_ormq")]

    operations = [migrations.RunPython(rename)]
