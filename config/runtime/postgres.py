"""The private Postgres under DATA_DIR, used when DATABASE_URL is unset."""

import contextlib
import fcntl
import hashlib
import os
import pwd
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from config.runtime import processes
from config.runtime.postgres_binaries import PostgresError, find_binaries, own_folder

__all__ = ["DATABASE", "USER", "PostgresError", "PrivateCluster"]

USER = "mostrador"
DATABASE = "mostrador"
IDLE_SECONDS_TO_START = 60
LONGEST_SOCKET_FOLDER = 85  # a socket's whole path may have 103 bytes on macOS
SERVER_SETTINGS = """
listen_addresses = ''
unix_socket_directories = '..'
port = 5432
fsync = on
jit = off
timezone = 'UTC'
log_min_error_statement = panic
log_error_verbosity = terse
"""


class PrivateCluster:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir
        self.folder = data_dir / "postgres"

    @property
    def exists(self) -> bool:
        return (self.folder / "data").exists()

    @property
    def host(self) -> str:
        """The socket's folder, through a short link when its own path is one that libpq cannot use."""
        path = os.fsencode(self.folder)
        if len(path) <= LONGEST_SOCKET_FOLDER and b"," not in path:
            return str(self.folder)
        link = own_folder(Path(f"/tmp/mostrador-{os.geteuid()}"), 0o700) / hashlib.sha256(path).hexdigest()[:16]
        with contextlib.suppress(FileExistsError):
            link.symlink_to(self.folder)
        return str(link)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Keeps the server running. The last process to leave stops it."""
        with self.claimed():
            self.start()
            yield

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """As `in_use`, for a caller that starts the server itself if it is not running."""
        owner = os.getpid()
        with (self.data_dir / "postgres-users.lock").open("a") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                yield
            finally:
                if os.getpid() == owner:
                    with contextlib.suppress(BlockingIOError):
                        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        self.stop()

    def start(self) -> None:
        with (self.data_dir / "postgres-start.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.exists:
                self._create()
            idle_seconds = 0.0
            while not self._answers():
                if idle_seconds > IDLE_SECONDS_TO_START:
                    log = self.folder / "server.log"
                    raise PostgresError(f"Postgres did not start. The end of {log}:\n{log.read_text()[-800:]}")
                if not self.is_running():
                    # A killed server leaves these behind, and its process id may be a zombie's or reused.
                    (self.folder / "data/postmaster.pid").unlink(missing_ok=True)
                    (self.folder / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
                    if self._run("pg_ctl", "start", "-w", "-D", "{}/data", "-l", "{}/server.log").returncode == 0:
                        continue
                time.sleep(0.5)
                if not self.is_working():  # recovering from a crash may take any time
                    idle_seconds += 0.5

    def stop(self) -> None:
        if self.is_running():
            self._run("pg_ctl", "stop", "-w", "-m", "fast", "-D", "{}/data")

    def is_running(self) -> bool:
        try:
            pid = self._pid()
            if sys.platform == "linux":
                return b"postgres" in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")[0]
            os.kill(pid, 0)
        except (OSError, ValueError, IndexError):
            return False
        return True

    def is_working(self) -> bool:
        with contextlib.suppress(OSError, ValueError, IndexError):
            return processes.is_working(self._pid())
        return False

    def _pid(self) -> int:
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def _answers(self) -> bool:
        import psycopg  # here, because the supervisor needs it only after a crash

        try:
            with psycopg.connect(
                host=self.host, port=5432, user=USER, dbname="postgres", autocommit=True, connect_timeout=5
            ) as connection:
                if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [DATABASE]).fetchone():
                    connection.execute(f"CREATE DATABASE {DATABASE}")
        except psycopg.OperationalError:
            return False
        return True

    def _create(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        if os.geteuid() == 0:
            account = _unprivileged_account()
            os.chown(self.folder, account.pw_uid, account.pw_gid)
        # Built under another name, so that an interrupted first start leaves no half-made cluster.
        fresh = self.folder / "data.new"
        for locale in ("C.UTF-8", "en_US.UTF-8"):
            shutil.rmtree(fresh, ignore_errors=True)
            done = self._run("initdb", "-D", "{}/data.new", "-U", USER, "-A", "trust", "-E", "UTF8", "--locale", locale)
            if done.returncode == 0:
                with (fresh / "postgresql.conf").open("a") as conf:
                    conf.write(SERVER_SETTINGS)
                fresh.rename(self.folder / "data")
                return
        raise PostgresError(f"Could not create the database in {self.folder}: {done.stderr.strip()}")

    def _run(self, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Runs a Postgres program; `{}` in an argument stands for the cluster's folder."""
        version = self.folder / "data/PG_VERSION"
        binaries = find_binaries(version.read_text().strip() if version.exists() else None)
        as_root = os.geteuid() == 0
        owner = self.folder.stat()
        descriptor = os.open(self.folder, os.O_RDONLY)
        # Postgres refuses root, and its account may be unable to cross the parents of DATA_DIR.
        # An inherited descriptor takes it there with nobody's permissions changed.
        folder = f"/proc/self/fd/{descriptor}" if sys.platform == "linux" else str(self.folder)
        try:
            return subprocess.run(
                [binaries / program, *(argument.replace("{}", folder) for argument in arguments)],
                user=owner.st_uid if as_root else None,
                group=owner.st_gid if as_root else None,
                extra_groups=[] if as_root else None,
                pass_fds=[descriptor],
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                start_new_session=True,
            )
        finally:
            os.close(descriptor)


def _unprivileged_account() -> pwd.struct_passwd:
    for name in ("postgres", "nobody"):
        with contextlib.suppress(KeyError):
            return pwd.getpwnam(name)
    raise PostgresError("Postgres cannot run as root and there is no `postgres` or `nobody` account to run it as.")
