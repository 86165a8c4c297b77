"""Brings the database up to date before serving. Safe to repeat, and from several machines at once."""

import secrets

import psycopg
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection

from config.demo import sample_data
from config.operations import after_restore, health, new_database
from conversations import channels
from conversations.models import Business, Credential
from conversations.workers import chores
from skills_app import guides


def prepare(*, demo: str | None) -> list[str]:
    """`demo` names a sample business to load. Returns what to tell whoever started it."""
    try:
        lock = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.OperationalError as error:
        raise CommandError(f"Cannot connect to the database: {error}") from error
    with lock:
        lock.execute("SELECT pg_advisory_lock(hashtext('mostrador_first_run'))")
        if problem := health.locale_problem():
            raise CommandError(problem)
        new_database.create_tables()
        call_command("migrate", interactive=False, verbosity=0)
        Credential.load()
        guides.sync_from_disk(Business.current().language)
        restored = after_restore.finish()  # if `restore` was cut off
        channels.live().start_recovery()
        chores.make_all_due()  # above all the one that recovers what was missed while we were down
        notes = [*restored, _login()]
        if demo:
            sample_data.load_once(demo)
        if demo and not (sample_data.is_loaded() and sample_data.which_was_loaded() == demo):
            notes.append("The sample business was not loaded: this database has had a business already.")
        return notes


def _login() -> str:
    if User.objects.exists():
        return "Login: as before. `changepassword admin` sets a new password."
    password = settings.ADMIN_PASSWORD or secrets.token_urlsafe(12)
    User.objects.create_superuser("admin", password=password)
    shown = "the one in ADMIN_PASSWORD" if settings.ADMIN_PASSWORD else f"{password}  (shown only this once)"
    return f"Login: admin\nPassword: {shown}"
