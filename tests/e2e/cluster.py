"""Starts coordinators, workers and servers in the background, and ends them with the test."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

from harness import MARKPROOF, Case

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
PORTS = iter(range(20000 + os.getpid() % 500 * 20, 32000))


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value


def free_port():
    """Below the ports that the kernel hands out, so that nothing else takes it before it is used."""
    for port in PORTS:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise AssertionError("no free port")


def get(url):
    """The status and the body; status 0 if nothing listens."""
    try:
        with DIRECT.open(url, timeout=10) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""
    except OSError:
        return 0, ""


def metric(text, name, **labels):
    """The sum of the samples of that name that have those labels."""
    samples = re.findall(rf"^markproof_{name}(\{{.*\}}) (\S+)$", text, re.MULTILINE)
    return sum(float(value) for have, value in samples if all(f'{k}="{v}"' in have for k, v in labels.items()))


def descendants(pid):
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            children += map(int, listing.read_text().split())
    return children + [below for child in children for below in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Background:
    """A process whose output goes to files."""

    def __init__(self, command, folder, name):
        self.out, self.err = folder / f"{name}.out", folder / f"{name}.err"
        with self.out.open("wb") as out, self.err.open("wb") as err:
            self.process = subprocess.Popen(
                list(map(str, command)), cwd=folder, stdout=out, stderr=err, start_new_session=True
            )
        self.pid = self.process.pid

    def says(self, pattern):
        """Waits for the pattern on standard error."""

        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.err.read_text())
            assert match or not ended, f"it ended without saying {pattern}:\n{self.err.read_text()}"
            return match

        return wait_until(found, pattern)

    def ends(self, code):
        """Waits for the exit code, and gives standard error."""
        actual = self.process.wait(timeout=500)
        assert actual == code, f"{self.process.args} exited {actual}, not {code}:\n{self.err.read_text()[-2000:]}"
        return self.err.read_text()

    def summary(self):
        with self.out.open() as lines:
            return json.loads(lines.readline())

    def signal_all(self, number):
        for pid in [self.pid, *descendants(self.pid)]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def stop(self):
        if self.process.poll() is None:
            self.signal_all(signal.SIGKILL)
        self.process.wait()

    def endpoint(self):
        return self.says(r"join at (\S+)")[1]

    def metrics_url(self):
        return self.says(r"metrics at (\S+)")[1]

    def reaches(self, name, least, **labels):
        """Waits until a coordinator's metric is at least so much."""
        url = self.metrics_url()

        def there():
            assert self.process.poll() is None, f"it ended before {name} was {least}:\n{self.err.read_text()}"
            return metric(get(url)[1], name, **labels) >= least

        wait_until(there, f"{name} >= {least}")


class ClusterCase(Case):
    started = 0

    def spawn(self, *command):
        self.started += 1
        background = Background(command, self.dir, f"process-{self.started}")
        self.addCleanup(background.stop)
        return background

    def start(self, *args):
        return self.spawn(MARKPROOF, *args)

    def coordinator(self, *args, bind="tcp://127.0.0.1:0", linger=0.3):
        flags = [f"--bind={bind}", "--metrics=127.0.0.1:0", f"--linger={linger}", "--shrink-steps=0"]
        return self.start("coordinator", *flags, *args)

    def worker(self, endpoint, *args):
        return self.start("worker", f"--connect={endpoint}", "--jobs=1", *args)

    def findings(self, folder):
        return (self.dir / folder / "findings.jsonl").read_bytes()

    def summary(self, folder):
        return json.loads((self.dir / folder / "summary.json").read_text())

    def assert_same_run(self, folder, expected):
        self.assertEqual(self.findings(folder), self.findings(expected))
        self.assertTrue(self.findings(folder), "a run with no findings shows nothing")
        for key in ("complete", "cases", "round_trips", "refused", "findings", "rules"):
            self.assertEqual(self.summary(folder)[key], self.summary(expected)[key], key)
