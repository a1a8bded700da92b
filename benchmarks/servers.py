"""Redis, Neo4j and triplemill's own processes, each on a free loopback port."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import httpx
import redis
from filelock import FileLock

from triplemill.graph.opening import open_store
from triplemill.schemas.errors import StoreError
from triplemill.schemas.settings import Settings

NEO4J_VERSION = "5.26.30"
POM = f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
<modelVersion>4.0.0</modelVersion>
<groupId>triplemill</groupId><artifactId>neo4j</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{NEO4J_VERSION}</version>
</dependency></dependencies>
</project>"""
PACKAGES = {"java": "openjdk-17-jre-headless", "mvn": "maven", "redis-server": "redis-server"}
TRIPLEMILL = [sys.executable, "-m", "triplemill"]


class MissingProgramError(Exception):
    pass


def program(name):
    if not shutil.which(name):
        raise MissingProgramError(f"{name} is not installed. On Debian it is in {PACKAGES[name]}.")
    return name


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=120, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} s for {condition}")
        time.sleep(pause)
    return result


class Server:
    def __init__(self, folder, command, environment=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.command, self.log = folder, command, folder / "output.log"
        self._environment = {**os.environ, **(environment or {})}

    def is_ready(self):
        return True

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

        def started():
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.command[0]} ended:\n{self.log.read_text()[-3000:]}")
            return self.is_ready()

        try:
            wait_until(started)
        except BaseException:
            self.kill()
            raise

    def kill(self):
        """With its children, and with no chance to tidy up."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(120)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class Redis(Server):
    def __init__(self, folder):
        port = free_port()
        options = ["--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        super().__init__(folder, [program("redis-server"), *options])
        self.client = redis.Redis("127.0.0.1", port, retry=None)
        self.environment = {"TRIPLEMILL_REDIS_URL": f"redis://127.0.0.1:{port}/0"}

    def is_ready(self):
        with suppress(redis.RedisError):
            return self.client.ping()


class Neo4j(Server):
    """Community edition, with stock settings but for its ports and memory."""

    def __init__(self, folder, memory="512m", quick_start=True):
        port, password = free_port(), secrets.token_hex(8)
        self.uri = f"bolt://127.0.0.1:{port}"
        self.settings = Settings(neo4j_uri=self.uri, neo4j_password=password)
        self.environment = {"TRIPLEMILL_NEO4J_URI": self.uri, "TRIPLEMILL_NEO4J_PASSWORD": password}
        java = [program("java"), "-cp", f"{_neo4j_jars()}/*", f"-Xmx{memory}"]
        java += ["-XX:TieredStopAtLevel=1"] if quick_start else []
        java += [
            f"--add-opens=java.base/{name}=ALL-UNNAMED"
            for name in ("java.nio", "java.io", "sun.nio.ch")
        ]
        places = [f"--home-dir={folder}", f"--config-dir={folder}", "--console-mode"]
        super().__init__(folder, [*java, "org.neo4j.server.CommunityEntryPoint", *places])
        (folder / "neo4j.conf").write_text(
            "server.bolt.enabled=true\n"
            f"server.bolt.listen_address=127.0.0.1:{port}\n"
            f"server.memory.pagecache.size={memory}\n"
            "server.http.enabled=false\n"
            "dbms.usage_report.enabled=false\n"
        )
        subprocess.run(
            [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password],
            env={**os.environ, "NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder)},
            check=True,
            capture_output=True,
        )

    def is_ready(self):
        with suppress(StoreError), closing(open_store(self.settings)):
            return True

    def empty(self):
        with closing(open_store(self.settings)) as store:
            store.write(lambda run: run("MATCH (n) WHERE NOT n:Meta DETACH DELETE n"))
            store.write(
                lambda run: run("MATCH (m:Meta) SET m = {format_version: m.format_version}")
            )


def _neo4j_jars():
    jars = Settings().cache / f"neo4j-{NEO4J_VERSION}"
    jars.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(jars.with_name("neo4j.lock")):  # The tests run in two processes.
        if not jars.exists():
            draft = jars.with_name("neo4j-partial")
            draft.mkdir(parents=True, exist_ok=True)
            (draft / "pom.xml").write_text(POM)
            goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=."]
            subprocess.run(
                [program("mvn"), "--quiet", "--batch-mode", *goal], cwd=draft, check=True
            )
            draft.rename(jars)
    return jars


class Service(Server):
    def __init__(self, folder, environment):
        port = free_port()
        super().__init__(folder, [*TRIPLEMILL, "serve", "--port", str(port)], environment)
        self.url = f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def is_ready(self):
        with suppress(httpx.HTTPError):
            return self.client.get("/openapi.json")


class Worker(Server):
    def __init__(self, folder, environment):
        options = ["--concurrency", "1", "--heartbeat", "alive"]
        super().__init__(folder, [*TRIPLEMILL, "worker", *options], environment)

    def start(self):
        (self.folder / "alive").unlink(missing_ok=True)
        super().start()

    def is_ready(self):
        return (self.folder / "alive").exists()
