"""deploy/. The installer runs in a folder, with stand-ins for the programs that would change the machine."""

import contextlib
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import requests

from tests.fakes import meta as fake
from tests.fakes.claude import Claude
from tests.live import MANAGE, Server, eventually
from tests.repository import ROOT

# Each first notes how it was called.
STAND_INS = {
    **dict.fromkeys(["apt-get", "useradd", "chown", "curl"], ""),
    "id": '[ "$1" = -u ] && echo 0',
    "runuser": 'shift 3; exec "$@"',
    "systemctl": """case "$*" in
        "enable --now mostrador") touch "$DESTDIR/enabled";;
        is-enabled*) [ -e "$DESTDIR/enabled" ];;
    esac""",
}
PROGRAM = {"pip": "", "mostrador": f'[ "$1" != "$FAILING" ] && exec {" ".join(MANAGE)} "$@"'}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program) and not os.environ.get("CI"), reason=f"It needs {program}.")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def install(tmp_path):
    """Call it with the arguments. It returns the finished process, with the stand-ins' `calls`."""
    for folder, programs in (("bin", STAND_INS), ("opt/mostrador/bin", PROGRAM)):
        (tmp_path / folder).mkdir(parents=True)
        for name, body in programs.items():
            (tmp_path / folder / name).write_text(f'#!/bin/sh\necho "{name} $*" >>"$DESTDIR/calls"\n{body}\n')
            (tmp_path / folder / name).chmod(0o755)

    def run(*arguments, failing=""):
        (tmp_path / "calls").write_text("")
        path = os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
        env = {"PATH": path, "DESTDIR": str(tmp_path), "FAILING": failing}
        done = subprocess.run([ROOT / "deploy/install", *arguments], env=env, capture_output=True, text=True)
        done.calls = (tmp_path / "calls").read_text()
        return done

    return run


@pytest.mark.parametrize("arguments", [[], ["tienda"], ["tienda.example; rm"], ["10.0.0.1"]])
def test_anything_but_a_domain_is_refused_before_a_change(install, arguments):
    done = install(*arguments)
    assert (done.returncode, done.calls) == (1, "")
    assert "shop.example.com" in done.stderr


def test_it_installs_and_then_upgrades_after_a_backup(install, tmp_path):
    sites, settings = tmp_path / "etc/caddy/Caddyfile", tmp_path / "etc/mostrador.env"
    sites.parent.mkdir(parents=True)
    sites.write_text("blog.example {\n}\n")
    first = install("https://Tienda.example/")
    assert first.returncode == 0, first.stderr
    assert re.search(r"Password: \S{16}", first.stdout) and "https://tienda.example/admin/connect/" in first.stdout
    assert "[stripe,mercadopago,voice]" in first.calls and "backup" not in first.calls

    with settings.open("a") as file:
        file.write("BURST_SECONDS=1")
    refused = install("tienda.example", failing="backup")
    assert refused.returncode == 1
    assert "pip install" not in refused.calls and refused.calls.endswith("systemctl start mostrador\n")

    second = install("tienda.example")
    assert second.returncode == 0 and "Password" not in second.stdout
    assert re.search(
        "(?s)pip wheel.*stop mostrador.*mostrador backup.*pip install.*prepare.*--now mostrador", second.calls
    )
    (backup,) = (tmp_path / "var/lib/mostrador").glob("before-upgrade-*.tar")
    with tarfile.open(backup) as archive:
        assert "database.dump" in archive.getnames()
    in_force = [line for line in settings.read_text().splitlines() if line and not line.startswith("#")]
    assert in_force == ["BURST_SECONDS=1", "PUBLIC_BASE_URL=https://tienda.example"]
    assert sites.read_text() == "blog.example {\n}\n\nimport mostrador.caddy\n"
    assert "\nhttps://tienda.example {" in (sites.parent / "mostrador.caddy").read_text()


@needs("systemd-analyze")
def test_systemd_accepts_the_unit(tmp_path):
    unit = (ROOT / "deploy/mostrador.service").read_text().replace("/opt/mostrador/bin/mostrador", sys.executable)
    (tmp_path / "mostrador.service").write_text(unit)
    done = subprocess.run(["systemd-analyze", "verify", tmp_path / "mostrador.service"], capture_output=True, text=True)
    assert (done.returncode, "mostrador.service" in done.stderr) == (0, False), done.stderr


@needs("caddy")
def test_the_product_works_behind_caddy(tmp_path):
    meta, address = fake.Meta(), f"https://localhost:{free_port()}"
    on_loopback = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    (tmp_path / "Caddyfile").write_text(f"{{\n{on_loopback}\n}}\nimport {ROOT}/deploy/Caddyfile\n")
    browser = requests.Session()
    browser.trust_env = False
    browser.verify = str(tmp_path / ".local/share/caddy/pki/authorities/local/root.crt")

    def is_up():
        with contextlib.suppress(OSError, ssl.SSLError):
            return browser.get(f"{address}/health", timeout=60).ok

    with Server(tmp_path / "data", Claude(), meta, PUBLIC_BASE_URL=address, ADMIN_PASSWORD="una clave larga") as server:
        env = {"HOME": str(tmp_path), "PUBLIC_BASE_URL": address, "UPSTREAM": f"127.0.0.1:{server.port}"}
        caddy = subprocess.Popen([shutil.which("caddy"), "run"], cwd=tmp_path, env=env, stderr=subprocess.DEVNULL)
        try:
            eventually(is_up)
            browser.get(f"{address}/admin/login/")
            form = {
                "username": "admin",
                "password": "una clave larga",
                "csrfmiddlewaretoken": browser.cookies["csrftoken"],
            }
            assert browser.post(f"{address}/admin/login/", form, headers={"Origin": address}).url == f"{address}/admin/"
            body = fake.batch(fake.message("whatsapp:+5491155550101", "Hola")) + b" " * 2_000_000
            assert browser.post(f"{address}/webhook/meta", body, headers=fake.signature(body)).status_code == 200
            eventually(lambda: meta.records)
        finally:
            caddy.terminate()
            caddy.wait()
