"""A PostgreSQL and a Redis of a test's own, on free loopback ports, which it may stop or freeze."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from glob import glob
from pathlib import Path

import psycopg
import pytest
import redis

from tests.install import free_port, wait_for


def find_program(name):
    debian = sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)  # noqa: PTH207
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))
    return path or pytest.skip(f"{name} is not installed")


class Server:
    """Subclasses give the `command` that runs it, its `url`, and `is_ready`."""

    user = None

    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="swarmscout-server-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def launch(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(list(map(str, command)), cwd=self.folder, user=self.user, **quiet)

    def start(self):
        self.process = self.launch(*self.command())
        wait_for(self.is_ready)

    def stop(self):
        self.process.send_signal(self.crash_signal)
        self.process.wait()


class Postgres(Server):
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    crash_signal = signal.SIGQUIT  # No checkpoint: the next start has to recover from its log.

    @property
    def url(self):
        return f"postgres://swarmscout@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        self.initdb = Path(find_program("initdb")).resolve()
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-U", "swarmscout", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        assert self.launch(self.initdb, "-D", "data", *options).wait() == 0

    def command(self):
        program = self.initdb.with_name("postgres")
        return [program, "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]

    def is_ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Redis(Server):
    crash_signal = signal.SIGKILL

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        program = find_program("redis-server")
        return [program, "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def is_ready(self):
        with suppress(redis.ConnectionError), redis.from_url(self.url) as client:
            return client.ping()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


if __name__ == "__main__":
    # Runs a command against both: python -m tests.servers make test
    with Postgres() as database, Redis() as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
