"""Nightly runs: which metrics replace which, what their labels hold, and `markproof rotate`."""

import json
import os
import re
import shutil
import socket
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer

from cluster import ClusterCase, get, metric
from harness import Case, main

# It loses the text "lose" of any file, until FIXED is set.
CODEC = """
import os
def parse(source):
    if "4111" in source: raise ValueError("bad " + source)
    return {"text": source.replace("\\r\\n", "\\n").replace("\\r", "\\n")}
def serialize(document):
    text = document["text"]
    return text if os.environ.get("FIXED", "?") in text else text.replace("lose", "")
"""
JOB = 'version = 1\n[codec]\nname = "codec.py"\n[[parts]]\nkind = "files"\npaths = ["docs"]\n'


class Gateway(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_PUT(self):
        self.server.pushes.append((self.path, self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.send_response(200)
        self.end_headers()


class NightlyCase(Case):
    def setUp(self):
        super().setUp()
        self.write("codec.py", CODEC)
        self.write("night.toml", JOB)
        self.write("docs/a.md", "lose one\n")
        self.write("docs/b.md", "lose two\n")

    def night(self, *args, expect=1, env=None):
        return self.markproof("check", "night.toml", "--jobs=1", "--shrink-steps=20", *args, expect=expect, env=env)


class Metrics(NightlyCase):
    def test_only_the_same_check_replaces_a_group_and_only_a_full_one_is_a_pass(self):
        server = HTTPServer(("127.0.0.1", 0), Gateway)
        server.pushes = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        push = f"--pushgateway=127.0.0.1:{server.server_port}"
        self.write("other/codec.py", CODEC)
        self.night(push, "--out=run")
        self.night(push, "--codec=./codec.py", "--deadline=20")
        self.night(push, env={"MARKPROOF_RELEASE": "ci/nightly"})
        self.night(push, "--codec=other/codec.py")
        self.night(push, "--files", "docs/a.md")
        self.night(push, "--case=a")
        self.night(push, "--shard=1/1")
        self.markproof("rerun", "run", "--codec=codec.py", "--jobs=1", push, expect=1)
        for bound in ("--blocks=1", "--blocks=2"):
            self.markproof("check", "gate", bound, "--inline=1", "--jobs=1", push)
        self.markproof("search", "--cases=100", "--jobs=1", push)

        groups = [path for path, _ in server.pushes]
        self.assertEqual(groups[0], groups[1])
        self.assertEqual(len(set(groups)), len(groups) - 1)
        self.assertRegex(groups[2], r"^/metrics/job/markproof/release/ci_nightly/suite/night/codec/codec.py-\w+/bound/")
        passes = [path.rsplit("/", 1)[1] for path, text in server.pushes if "last_complete" in text]
        self.assertEqual(passes, ["full"] * 7)
        self.assertEqual(
            metric(server.pushes[0][1], "classes"), len(re.findall(r"findings.*severity=\"\w", server.pushes[0][1]))
        )
        self.assertEqual(metric(server.pushes[-1][1], "progress_ratio", kind="search"), 1)

    def test_no_label_holds_text_of_a_file(self):
        self.write("docs/card.md", "card 4111-2222\n")
        self.night("--out=run")
        written = (self.dir / "run/metrics.prom").read_text()
        self.assertGreater(metric(written, "findings", severity="crash"), 0)
        self.assertNotRegex(" ".join(re.findall(r"{.*}", written)), r"4111-|\bcard|\blose")


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class Addresses(ClusterCase):
    @unittest.skipUnless(has_ipv6(), "this machine has no IPv6")
    def test_metrics_are_served_over_ipv6(self):
        run = self.start("coordinator", "gate", "--bind=tcp://[::1]:0", "--metrics=[::1]:0")
        run.reaches("running", 1)
        port = int(re.search(r":(\d+)/", run.metrics_url())[1])
        # A client that says nothing keeps nobody waiting, and a request may come in pieces.
        with socket.create_connection(("::1", port)), socket.create_connection(("::1", port)) as client:
            client.sendall(b"GET /ready")
            self.assertEqual(get(run.metrics_url())[0], 200)
            client.sendall(b"z?probe HTTP/1.0\r\n\r\n")
            self.assertTrue(client.recv(100).startswith(b"HTTP/1.1 200"))


class Rotate(NightlyCase):
    def listed(self, path):
        return len(json.loads((self.dir / path).read_text())["findings"]["markdown-round-trip"])

    def test_a_complete_pass_becomes_latest_with_its_lowered_baseline(self):
        self.night("--out=runs/first")
        self.markproof("rotate", "runs/first")
        shutil.copy(self.dir / "runs/latest/baseline.json", self.dir / "known.json")
        self.night("--out=runs/second", "--baseline=known.json", env={"FIXED": "two"})
        self.markproof("rotate", "runs/second")
        self.assertEqual((self.listed("known.json"), self.listed("runs/latest/baseline.json")), (2, 1))

        self.night("--out=runs/narrow", "--case=a")
        self.assertIn("no complete pass", self.markproof("rotate", "runs/narrow").stderr)
        self.assertEqual(os.readlink(self.dir / "runs/latest"), "second")
        self.assertFalse((self.dir / "runs/narrow/baseline.json").exists())

    def test_a_run_that_does_not_fit_its_baseline_gives_none(self):
        self.markproof("check", "gate", "--inline=1", "--blocks=1", "--jobs=1", "--out=runs/a")
        self.assertIn("gives no baseline.json", self.markproof("rotate", "runs/a").stderr)
        self.assertEqual(list((self.dir / "runs/a").glob("*baseline*")), [])

    def test_only_old_runs_and_only_their_own_files_are_deleted(self):
        self.night("--out=runs/pass")
        self.markproof("rotate", "runs/pass")
        days = {"new": 0, "going-on": 0.5, "old": 2, "dead": 3, "noted": 4, "pass": 5}
        for name, age in days.items():
            if name != "pass":
                shutil.copytree(self.dir / "runs/pass", self.dir / "runs" / name)
            os.utime(self.dir / "runs" / name / "run.db", (0, time.time() - age * 86400))
        for name in ("going-on", "dead"):
            (self.dir / "runs" / name / "summary.json").unlink()
        self.write("runs/noted/notes.txt", "mine")
        self.write("runs/no-run/summary.json", "mine")
        (self.dir / "runs/tonight").mkdir()
        self.markproof("rotate", "runs/tonight")
        self.assertIn("holds several runs", self.markproof("rotate", "runs", "--keep=1", expect=2).stderr)
        self.assertEqual(len(list(self.dir.glob("runs/*/run.db"))), 7)

        self.markproof("rotate", "runs/tonight", "--keep=2")
        left = {path.parent.name for path in self.dir.glob("runs/*/run.db")}
        self.assertEqual(left, {"new", "going-on", "pass", "latest"})
        self.assertEqual(os.listdir(self.dir / "runs/noted"), ["notes.txt"])
        self.assertEqual([(self.dir / "runs" / name).exists() for name in ("no-run", "old")], [True, False])


if __name__ == "__main__":
    main()
