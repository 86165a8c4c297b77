import shutil

import pytest
from django.conf import settings as django_settings
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from config.demo import sample_data
from config.runtime.db.base import close_pools
from config.runtime.postgres import PrivateCluster
from conversations.models import Business
from tests.customers import Customer
from tests.fakes.claude import Claude
from tests.fakes.http import Sink
from tests.fakes.twilio import Twilio

hypothesis.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis.load_profile("seeded")
KEPT = {"django_migrations", "django_content_type", "auth_permission", "auth_group", "auth_group_permissions"}


@pytest.fixture(scope="session", autouse=True)
def database(django_db_blocker):
    """Real transactions throughout, because tools run in threads and workers in other processes."""
    with PrivateCluster(django_settings.DATA_DIR).in_use(), django_db_blocker.unblock():
        call_command("migrate", verbosity=0)
        yield sorted(set(connection.introspection.table_names()) - KEPT)
        close_pools()
    shutil.rmtree(django_settings.DATA_DIR)


@pytest.fixture(scope="session")
def stand_ins():
    return Claude(), Twilio(), Sink()


@pytest.fixture(autouse=True)
def clean_slate(database, stand_ins, settings):
    claude, twilio, alerts = stand_ins
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"DELETE FROM {table}" for table in database))
    for stand_in in stand_ins:
        stand_in.reset()
    settings.ANTHROPIC_BASE_URL, settings.TWILIO_API_BASE_URL = claude.url, twilio.url
    settings.HANDOFF_NOTIFY_URLS = [f"json://127.0.0.1:{alerts.port}/"]
    Business.objects.create(pk=1, name="La Tienda", currency="ARS", locale="es_AR")
    with translation.override("en"):
        yield
    assert claude.refused == [], "Claude would refuse this"
    assert twilio.refused == [], "Twilio would refuse this"


@pytest.fixture
def claude(stand_ins):
    return stand_ins[0]


@pytest.fixture
def twilio(stand_ins):
    return stand_ins[1]


@pytest.fixture
def alerts(stand_ins):
    return stand_ins[2]


@pytest.fixture
def customer(twilio):
    return Customer(twilio)


@pytest.fixture
def other(twilio):
    return Customer(twilio)


@pytest.fixture
def demo():
    Business.objects.all().delete()
    sample_data.load_once()


@pytest.fixture
def business():
    """Call it to change the profile."""
    return lambda **fields: Business.objects.update(**fields)


@pytest.fixture
def member():
    """Call it for a member of staff in one of the ready-made groups."""

    def make(group, name=None):
        user = User.objects.create_user(name or group.lower(), password="correct horse 9", is_staff=True)
        user.groups.set(Group.objects.filter(name=group))
        return user

    return make


@pytest.fixture
def agent(member):
    return member("Agents")


@pytest.fixture
def signed_in():
    def sign_in(user):
        client = Client(headers={"Accept-Language": "en"})
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture
def owner(member, signed_in):
    return signed_in(member("Owners"))
