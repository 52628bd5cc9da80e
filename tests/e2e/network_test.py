"""A coordinator and workers over loopback TCP: admission, secrets, bad frames and metrics."""

import json
import shutil
import signal
import socket
import struct
import subprocess
import unittest
import urllib.parse

from cluster import ClusterCase, descendants, free_port, get, metric, wait_until
from harness import main

STOCK = "--codec=cmark-gfm"


def send_frames(endpoint, messages):
    """Speaks just enough ZMTP 3.0 to deliver messages, each a list of frames. Gives the open connection."""
    host, port = endpoint.removeprefix("tcp://").split(":")
    connection = socket.create_connection((host, int(port)))
    ready = b"\x05READY\x0bSocket-Type" + struct.pack(">I", 6) + b"DEALER"
    connection.sendall(b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(52, b"\0"))
    connection.sendall(bytes([4, len(ready)]) + ready)
    received = b""
    while b"READY" not in received:
        received += connection.recv(256)
    for frames in messages:
        for number, frame in enumerate(frames, 1):
            connection.sendall(struct.pack(">BQ", 2 if number == len(frames) else 3, len(frame)) + frame)
    return connection


class Network(ClusterCase):
    def test_workers_start_first_and_exit_0(self):
        self.markproof("check", "gate", STOCK, "--shrink-steps=0", "--out=local", expect=1)
        endpoint = f"tcp://127.0.0.1:{free_port()}"
        workers = [self.worker(endpoint, STOCK) for _ in range(2)]
        wait_until(lambda: all(len(descendants(worker.pid)) >= 2 for worker in workers), "the workers to start")
        self.coordinator("gate", STOCK, "--out=run", bind=endpoint, linger=3).ends(1)
        for worker in workers:
            worker.ends(0)
        self.assert_same_run("run", "local")

    def test_ipv6(self):
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("this machine has no IPv6 loopback")
        run = self.coordinator("gate", "--inline=1", bind="tcp://[::1]:0")
        self.worker(run.endpoint()).ends(0)
        run.ends(0)

    def test_either_side_gives_up_alone(self):
        self.assertIn("no workers", self.coordinator("gate", "--give-up=0.3").ends(2))
        self.assertIn("no word", self.worker(f"tcp://127.0.0.1:{free_port()}", "--give-up=0.3").ends(2))

    def test_a_bind_beyond_loopback_needs_a_secret(self):
        for flags in (["--bind=tcp://0.0.0.0:0"], ["--bind=tcp://*:0"], ["--bind=ipc://s", "--metrics=0.0.0.0:0"]):
            self.assertIn("--secret-file", self.markproof("coordinator", "gate", *flags, expect=2).stderr)
        self.write("short", "hunter2\n")
        self.assertIn("shorter", self.coordinator("gate", "--secret-file=short").ends(2))

    def test_only_the_right_secret_and_build_get_work(self):
        self.write("secret", "a secret that is long enough\n")
        self.write("as-saved-on-windows", "\ufeffa secret that is long enough\r\n")
        self.write("wrong", "another secret that is long enough\n")
        run = self.coordinator("gate", STOCK, "--secret-file=secret", "--out=run")
        strangers = {
            "no --secret-file": self.worker(run.endpoint(), STOCK),
            "its secret is not the one": self.worker(run.endpoint(), STOCK, "--secret-file=wrong"),
            "codec build": self.worker(run.endpoint(), "--secret-file=secret"),
        }
        for cause, worker in strangers.items():
            self.assertIn(cause, worker.ends(2))
        run.says("failed the handshake")
        run.says("turned away a worker.*codec build")
        run.reaches("workers_refused_total", 1)
        run.reaches("failed_handshakes_total", 1)
        page = get(run.metrics_url())[1]
        for name in ("workers_joined_total", "shards", "cases_total"):
            self.assertEqual(metric(page, name), 0, name)

        self.worker(run.endpoint(), STOCK, "--secret-file=as-saved-on-windows").ends(0)
        run.ends(1)
        self.assertTrue(self.summary("run")["complete"])

    def test_a_worker_never_runs_the_coordinators_codec(self):
        self.write("codec.py", "open('loaded', 'a').write('x')\ndef parse(source): return source\n")
        run = self.coordinator("gate", "--codec=codec.py")
        self.assertIn("codec build", self.worker(run.endpoint()).ends(2))
        self.assertEqual((self.dir / "loaded").read_text(), "x")

    def test_bad_frames_are_dropped_and_counted(self):
        run = self.coordinator("gate")
        bad = [[b""], [b"not a message"], [b"\x08\0\0\0MKPF" + b"\xff" * 40], [b"two", b"frames"], [bytes(65 << 20)]]
        with send_frames(run.endpoint(), bad):
            run.reaches("bad_frames_total", len(bad))
        self.worker(run.endpoint()).ends(0)
        run.ends(0)
        self.assertEqual(run.summary()["cases"], 9533)

    @unittest.skipUnless(shutil.which("prometheus") and shutil.which("prometheus-pushgateway"), "needs Prometheus")
    def test_prometheus_scrapes_a_run_and_the_gateway_outlives_it(self):
        server, gateway = (f"127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn("prometheus-pushgateway", f"--web.listen-address={gateway}", "--persistence.file=")
        run = self.coordinator("gate", STOCK, "--out=run", f"--pushgateway=http://{gateway}")
        own = urllib.parse.urlsplit(run.metrics_url()).netloc
        scrape = {"job_name": "markproof", "honor_labels": True, "static_configs": [{"targets": [own, gateway]}]}
        self.write("prometheus.yml", json.dumps({"global": {"scrape_interval": "200ms"}, "scrape_configs": [scrape]}))
        self.spawn(
            "prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", f"--web.listen-address={server}"
        )

        def values(query):
            status, body = get(f"http://{server}/api/v1/query?query={urllib.parse.quote(query)}")
            return [float(row["value"][1]) for row in json.loads(body)["data"]["result"]] if status == 200 else []

        wait_until(lambda: values('markproof_running{suite="gate"}') == [1], "a scrape of the coordinator")
        self.assertEqual([get(f"http://{own}/{path}")[0] for path in ("healthz", "readyz", "other")], [200, 200, 404])
        self.worker(run.endpoint(), STOCK).ends(0)
        run.ends(1)

        findings = self.summary("run")["findings"]
        # Pushed series have no instance; the coordinator's own may linger for a scrape.
        wait_until(lambda: values('sum(markproof_findings{instance=""})') == [findings], "the pushed findings")
        self.assertEqual(values('markproof_new_findings{instance=""}'), [findings])
        self.assertEqual(values('markproof_cases_total{instance="", part="round-trip"}'), [8453])
        written = (self.dir / "run/metrics.prom").read_text()
        self.assertEqual(metric(written, "findings", rule="markdown-round-trip"), findings)
        subprocess.run(["promtool", "check", "metrics"], input=written.encode(), check=True)

        last_pass = metric(get(f"http://{gateway}/metrics")[1], "last_complete_timestamp_seconds")
        self.assertGreater(last_pass, 0)
        stopped = self.coordinator("gate", STOCK, f"--pushgateway={gateway}")
        stopped.reaches("running", 1)
        stopped.process.send_signal(signal.SIGTERM)
        stopped.ends(2)
        pushed = get(f"http://{gateway}/metrics")[1]
        self.assertIn('kind="unfinished"', pushed)
        self.assertEqual(metric(pushed, "findings", kind="full"), findings)
        self.assertEqual(metric(pushed, "last_complete_timestamp_seconds"), last_pass)


if __name__ == "__main__":
    main()
