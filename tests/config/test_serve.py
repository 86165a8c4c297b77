"""Through real processes, on data folders and database servers of their own."""

import os
import re
import signal
import stat
import subprocess
import sys
import threading
import time

import psycopg
import pytest
import requests

from config.runtime.postgres import DATABASE, USER, PrivateCluster
from tests.fakes.claude import says
from tests.files import picture
from tests.live import CLUSTER_PROCESSES, MANAGE, Server, eventually, is_alive
from tests.model_steps import TICKET
from tests.repository import ROOT

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture(scope="module")
def migrated(tmp_path_factory, stand_ins):
    """A data folder that is set up, and whose Postgres is stopped."""
    claude, twilio, _ = stand_ins
    data_dir = tmp_path_factory.mktemp("migrated") / "data"
    assert Server(data_dir, claude, twilio).manage("prepare").returncode == 0
    return data_dir


def query(data_dir, sql):
    cluster = PrivateCluster(data_dir)
    with cluster.in_use(), psycopg.connect(host=cluster.host, user=USER, dbname=DATABASE) as connection:
        return connection.execute(sql).fetchall()


def test_the_private_postgres_in_an_awkward_place_and_after_a_kill(tmp_path):
    closed = tmp_path / "closed"
    data = closed / "a folder with spaces, a comma and a 'quote'" / ("long" * 30)
    data.mkdir(parents=True)
    closed.chmod(0o700)
    cluster = PrivateCluster(data)
    with cluster.in_use():
        os.kill(int((data / "postgres/data/postmaster.pid").read_text().split()[0]), 9)
        found = query(data, "SELECT lower('ÁÑ'), current_setting('fsync'), current_setting('listen_addresses')")
        assert cluster.is_running()
    assert found == [("áñ", "on", "")]
    assert (stat.S_IMODE(closed.stat().st_mode), cluster.is_running()) == (0o700, False)


def test_one_reply_and_one_ticket_through_crashes_then_a_backup_round_trip(tmp_path, claude, twilio, customer):
    thinking, dead = threading.Event(), threading.Event()

    def hang(_request):
        thinking.set()
        dead.wait()
        return says("Nunca llega.")

    claude.will(TICKET, hang, TICKET, says("Anotado."))
    with Server(tmp_path / "data", claude, twilio, "--demo") as server:
        assert re.search(r"Password: \S{16} ", server.log.read_text())
        assert requests.get(f"{server.url}/health", timeout=120).json()["ok"]
        assert server.deliver(customer.address, "Me falta una caja", **customer.file_fields(picture(), "image/png"))
        eventually(thinking.is_set)
        server.kill([*server.pids("worker"), server.postgres_pid()])
        dead.set()
        eventually(lambda: customer.texts, 90)
        nightly = eventually(lambda: list((tmp_path / "data/backups").glob("nightly-*.tar")))
        assert stat.S_IMODE(nightly[0].stat().st_mode) == 0o600
        assert server.manage("backup", tmp_path / "backup.tar").returncode == 0
        assert "already has data" in server.manage("restore", tmp_path / "backup.tar").stderr
        started = [*server.pids(), server.postgres_pid()]
    eventually(lambda: not any(map(is_alive, started)))
    assert customer.texts == ["Anotado."]
    assert not re.search(f"falta una|{customer.address[-10:]}", server.log.read_text())

    restored = Server(tmp_path / "restored", claude, twilio)
    for arguments in ([], ["--overwrite"]):
        done = restored.manage("restore", tmp_path / "backup.tar", *arguments)
        assert done.returncode == 0, done.stderr
    tickets = "SELECT ref, subject FROM conversations_ticket WHERE kind <> 'handoff'"
    assert len(query(tmp_path / "restored", tickets)) == 1
    assert [file.read_bytes() for file in (tmp_path / "restored/media").rglob("*") if file.is_file()] == [picture()]
    floor = "SELECT at FROM conversations_marker WHERE name LIKE 'backfill:floor%'"
    assert query(tmp_path / "restored", floor)[0][0] > twilio.records[-1].date


SCHEMA = """
    SELECT concat_ws(' ', table_name, column_name, udt_name, character_maximum_length, numeric_precision, numeric_scale,
                     is_nullable, column_default, is_identity, generation_expression, collation_name)
      FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint
    UNION ALL SELECT concat_ws(' ', relname, reloptions) FROM pg_class WHERE relnamespace = 'public'::regnamespace
    UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
    UNION ALL SELECT concat_ws(' ', sequencename, nextval(sequencename::text)) FROM pg_sequences
    UNION ALL SELECT concat_ws(' ', app, name) FROM django_migrations"""


def test_the_quick_way_to_set_up_a_new_database_gives_what_the_migrations_do(tmp_path, claude, twilio):
    """If a new migration does something that its models do not say, add that to new_database.BESIDES_THE_MODELS."""
    slow, quick = (Server(tmp_path / name, claude, twilio) for name in ("slow", "quick"))
    assert slow.manage("migrate").returncode == 0
    create = "import django; django.setup(); from config.operations import new_database; new_database.create_tables()"
    (tmp_path / "quick").mkdir()
    with PrivateCluster(tmp_path / "quick").in_use():
        env = quick.env | {"DJANGO_SETTINGS_MODULE": "config.settings"}
        subprocess.run([sys.executable, "-c", create], env=env, cwd=ROOT, check=True)
        assert "No migrations to apply" in quick.manage("migrate").stdout
    assert set(query(tmp_path / "quick", SCHEMA)) ^ set(query(tmp_path / "slow", SCHEMA)) == set()


def test_a_stalled_cluster_is_restarted(migrated, claude, twilio, customer):
    with Server(migrated, claude, twilio) as server:
        server.signal(server.pids("worker"), signal.SIGSTOP)
        assert server.deliver(customer.address, "Una consulta")
        eventually(lambda: customer.texts == ["Con gusto."], 90)
    assert not PrivateCluster(migrated).is_running()


@pytest.mark.parametrize("processes", [1, CLUSTER_PROCESSES], ids=["while it loads", "while it works"])
def test_a_bare_qcluster_keeps_its_postgres_until_it_is_told_to_stop(migrated, claude, twilio, processes):
    server, postgres = Server(migrated, claude, twilio), PrivateCluster(migrated)
    with subprocess.Popen([*MANAGE, "qcluster"], env=server.env, stderr=subprocess.DEVNULL) as server.process:
        try:
            eventually(lambda: postgres.is_running() and len(server.pids()) >= processes, 60)
            time.sleep(0.5)
            assert postgres.is_running()
        finally:
            server.process.terminate()
    assert not postgres.is_running()


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"BURST_SECONDS": "500ms"}, "BURST_SECONDS must be a number"),
        ({"MEDIA_STORAGE": "s3"}, "MEDIA_STORAGE must be JSON"),
        ({"PUBLIC_BASE_URL": "shop.example/x"}, "PUBLIC_BASE_URL must be an origin"),
        ({"DATABASE_URL": "sqlite:///x"}, "must start with postgres"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, claude, twilio, env, message):
    done = Server(tmp_path, claude, twilio, **env).manage("check")
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_behind_https_the_deploy_checks_are_clean(tmp_path, claude, twilio):
    done = Server(tmp_path, claude, twilio, PUBLIC_BASE_URL="https://shop.example").manage(
        "check", "--deploy", "--fail-level=WARNING"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("host", "model"), [("api.openai.com", "gpt-transcribe"), ("voice.example", "whisper-1")])
def test_the_transcription_model_follows_the_host(host, model):
    env = os.environ | {"TRANSCRIPTION_URL": f"https://{host}/v1/audio/transcriptions"}
    program = "from config import settings; print(settings.TRANSCRIPTION_MODEL)"
    assert subprocess.check_output([sys.executable, "-c", program], env=env, cwd=ROOT, text=True).strip() == model


def test_a_database_that_cannot_be_reached_stops_the_start_with_its_cause(tmp_path, claude, twilio):
    nowhere = f"postgres:///shop?host={tmp_path}"
    done = Server(tmp_path, claude, twilio, DATABASE_URL=nowhere).manage("serve", "--only", "worker")
    assert (done.returncode, "Cannot connect to the database" in done.stderr) == (1, True), done.stderr
    assert "Traceback" not in done.stderr
