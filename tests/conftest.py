import functools
import shutil
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.conf import settings as django_settings
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone, translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis
from model_bakery import baker
from rest_framework.authtoken.models import Token

from commerce.models import DeliveryOption, Price, Product, ProductChange, Shop
from common import credentials
from config.demo import sample_data
from config.operations import new_database, nightly
from config.runtime.db.base import close_pools
from config.runtime.postgres import PrivateCluster
from conversations import channels
from conversations.models import Business, Marker
from conversations.receiving import downloads
from conversations.templating import approved_templates
from knowledge import index
from skills_app import guides
from tests import tables
from tests.buyers import Buyer
from tests.customers import Customer, work
from tests.fakes.claude import Claude, calls, says
from tests.fakes.http import Sink
from tests.fakes.meta import Meta
from tests.fakes.payments import MercadoPago, Stripe
from tests.fakes.twilio import Twilio
from tests.live import POSTGRES_SERVERS
from tests.repository import ROOT

hypothesis.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis.load_profile("seeded")
_meta = functools.cache(Meta)
FRIDAY_MORNING = datetime(2027, 3, 5, 13, tzinfo=UTC)
TUESDAY_EVENING = datetime(2027, 3, 2, 21, 42, tzinfo=UTC)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay in one process and share its fixtures. So do all the browser's, which share a server."""
    for item in items:
        group = "browser" if item.path.parent.name == "browser" else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_unconfigure():
    shutil.rmtree(django_settings.DATA_DIR)


@pytest.fixture(autouse=True)
def in_english():
    with translation.override("en"):
        yield


@pytest.fixture(scope="session")
def database(django_db_blocker):
    """Starts Postgres, the first time that a test needs it."""
    POSTGRES_SERVERS.append(postgres := PrivateCluster(django_settings.DATA_DIR))
    with postgres.in_use():
        with django_db_blocker.unblock():
            with connection.cursor() as cursor:  # no test of this database outlives a crash
                cursor.execute("ALTER SYSTEM SET fsync = off")
                cursor.execute("SELECT pg_reload_conf()")
            new_database.create_tables()
            call_command("migrate", verbosity=0)
        yield
        close_pools()


@pytest.fixture(scope="session")
def empty_shop_rows(database, django_db_blocker):
    with django_db_blocker.unblock():
        tables.put_back(dict.fromkeys(tables.names(), b""))
        guides.sync_from_disk("es")
        no_quiet_hours = {"quiet_from": None, "quiet_until": None}  # or tests would depend on when they are run
        Business.objects.create(pk=1, name="La Tienda", currency="ARS", locale="es_AR", pronoun="tu", **no_quiet_hours)
        # Or in each test a server would make a backup, and might fetch a failed file before the test does.
        for name in (nightly.NEXT_ATTEMPT, downloads.fetch_failed_again.marker):
            Marker.put(name, timezone.now() + timedelta(hours=1))
        return tables.copy()


@pytest.fixture(scope="session")
def rows_of(empty_shop_rows, django_db_blocker):
    """Call it with a business's folder, for the rows of the tables that loading it changes."""

    def load(folder):
        with django_db_blocker.unblock():
            tables.put_back(empty_shop_rows)
            sample_data.load(folder)
            return {name: rows for name, rows in tables.copy().items() if rows != empty_shop_rows[name]}

    return load


@pytest.fixture(scope="session")
def stand_ins():
    return Claude(), Twilio(), Sink()


@pytest.fixture
def shop(empty_shop_rows, stand_ins, settings, django_db_blocker):
    """An empty business, connected to the stand-ins. A test that does not use it cannot reach the database.

    Transactions are real throughout, because tools run in threads and workers in other processes.
    """
    claude, twilio, alerts = stand_ins
    for stand_in in stand_ins:
        stand_in.reset()
    settings.ANTHROPIC_BASE_URL = claude.url
    settings.TWILIO_API_BASE_URL = twilio.url
    settings.HANDOFF_NOTIFY_URLS = f"json://127.0.0.1:{alerts.port}/"
    with django_db_blocker.unblock():
        tables.put_back(empty_shop_rows)
        yield
    credentials.use({})
    assert claude.refused == [], "Claude would refuse this"
    assert twilio.refused == [], "Twilio would refuse this"


@pytest.fixture
def claude(stand_ins):
    return stand_ins[0]


@pytest.fixture
def twilio(stand_ins):
    return stand_ins[1]


@pytest.fixture
def meta(shop, settings):
    """Its stand-in. Twilio stays the provider until the test says otherwise."""
    stand_in = _meta()
    stand_in.reset()
    settings.META_API_BASE_URL = stand_in.url
    yield stand_in
    assert stand_in.refused == [], "Meta would refuse this"


@pytest.fixture(scope="session")
def whisper_model(tmp_path_factory):
    """The folder of a real one."""
    from tests import speech  # here, because it is slow to import

    return speech.make_model(tmp_path_factory.mktemp("whisper"))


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
def api(member):
    """Call it for a client with a group's token."""

    def connect(group="Owners"):
        token = Token.objects.create(user=member(group, f"api-{group}"))
        client = Client(headers={"Authorization": f"Token {token}", "Accept-Language": "en"})
        return lambda method, path, body=None, **headers: getattr(client, method)(
            f"/api/v1/{path}",
            body,
            **({} if method == "get" else {"content_type": "application/json"}),
            headers=headers,
        )

    return connect


@pytest.fixture
def staff(api):
    """Call it for an agent's request to the API, and whatever the workers then do."""
    call = api("Agents")

    def request(*arguments, **headers):
        response = call(*arguments, **headers)
        work()
        return response

    return request


def _open_business(rows):
    tables.put_back(rows)
    # The indexes in memory must not take these rows for the ones that the last test left.
    ProductChange.objects.all().delete()
    ProductChange.record(list(Product.objects.values_list("pk", flat=True)))
    index.touch()


@pytest.fixture(scope="session")
def deli_rows(rows_of):
    with time_machine.travel(FRIDAY_MORNING):
        return rows_of(ROOT / "tests/deli")


@pytest.fixture(scope="session")
def pizzeria_rows(rows_of):
    with time_machine.travel(TUESDAY_EVENING):
        return rows_of(sample_data.SAMPLES["pizzeria"])


@pytest.fixture
def deli(deli_rows, shop):
    """The business in tests/deli, on a Friday morning."""
    with time_machine.travel(FRIDAY_MORNING):
        _open_business(deli_rows)
        yield


@pytest.fixture
def pizzeria(pizzeria_rows, shop):
    """The sample pizzeria, on a Tuesday at 18:42. It gives the clock, which a test may move."""
    with time_machine.travel(TUESDAY_EVENING) as clock:
        _open_business(pizzeria_rows)
        yield clock


@pytest.fixture
def diner(pizzeria, twilio, claude):
    return Buyer(twilio, claude)


@pytest.fixture
def buyer(deli, twilio, claude):
    return Buyer(twilio, claude)


@pytest.fixture(params=[Stripe, MercadoPago])
def gateway(request, settings):
    stand_in = request.param()
    stand_in.configure(settings)
    Shop(pk=1, provider=stand_in.name).save()
    return stand_in


@pytest.fixture
def owner(member, signed_in):
    return signed_in(member("Owners"))


@pytest.fixture
def ready_templates(owner, twilio):
    owner.post("/admin/conversations/template/ready/", {"language": "es"})
    twilio.review()
    approved_templates.sync()


@pytest.fixture
def quiet_hours(business):
    """Call it to make them begin now, in an hour, or never with None."""

    def begin(in_hours=0):
        start = None if in_hours is None else Business.current().now() + timedelta(hours=in_hours, minutes=-1)
        business(quiet_from=start and start.time(), quiet_until=start and (start + timedelta(hours=3)).time())

    return begin


@pytest.fixture
def installed_two_days_ago():
    with time_machine.travel(timezone.now() - timedelta(days=2)):
        channels.live().start_recovery()


@pytest.fixture
def yerba():
    DeliveryOption.objects.all().delete()
    baker.make(DeliveryOption, code="pickup", name="Retiro", price=0, needs_address=False)
    baker.make(DeliveryOption, code="van", name="Reparto", price=500, free_from=20000)
    product = baker.make(
        Product, sku="Y-1", name="Yerba Ñandú 1 kg", brand="Del Monte", price="1234.50", stock=20, minimum=2
    )
    baker.make(Price, product=product, from_quantity=10, amount=1100)
    return product


@pytest.fixture
def quote(yerba, claude, customer):
    """Call it to be sent a quote. It returns the message with the buttons."""

    def ask(quantity=3, who=customer, **arguments):
        items = [{"sku": "y-1", "quantity": quantity}]
        claude.will(calls("quote_order", **{"items": items, "delivery": "pickup", **arguments}), says("Bien."))
        who.ask("Quiero yerba")
        return who.received[-1]

    return ask


@pytest.fixture
def order(quote, customer):
    customer.tap(quote())
    return customer.conversation.orders.get()
