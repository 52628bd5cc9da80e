"""Real processes under real faults give the findings of a local run. Slow, and needs root: `./dev test-faults`."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from cluster import ClusterCase, descendants, free_port, get, metric
from harness import MARKPROOF, main
from toy_codec import module

STOCK = "--codec=cmark-gfm"
JOB = ["gate", STOCK, "--inline=4"]
QUICK = ["--lease=2", "--shard-time=0.25", "--out=run"]
needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root")


def sh(*command):
    subprocess.run(list(map(str, command)), check=True)


class Faults(ClusterCase):
    @classmethod
    def setUpClass(cls):
        cls.local = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        command = [MARKPROOF, "check", *JOB, "--shrink-steps=0", f"--out={cls.local}"]
        assert subprocess.run(command, capture_output=True, check=False).returncode == 1

    def test_workers_are_killed_and_stopped_and_the_coordinator_is_killed_and_resumed(self):
        endpoint = f"tcp://127.0.0.1:{free_port()}"
        killed, stopped, evicted, steady = (self.worker(endpoint, STOCK) for _ in range(4))
        run = self.coordinator(*JOB, *QUICK, bind=endpoint)
        run.reaches("workers", 4, state="busy")
        killed.signal_all(signal.SIGKILL)
        stopped.signal_all(signal.SIGSTOP)
        evicted.process.terminate()
        evicted.ends(2)
        for pid in descendants(steady.pid)[1:]:  # the process that checks, under the one worker
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        run.reaches("shards", 2, state="lost")
        stopped.signal_all(signal.SIGCONT)

        for progress in (0.3, 0.6):
            run.reaches("progress_ratio", progress)
            run.stop()
            run = self.coordinator(*JOB, *QUICK, "--resume", bind=endpoint, linger=2)
        run.ends(1)
        stopped.ends(0)
        steady.ends(0)
        self.assert_same_run("run", self.local)
        self.assertGreater(self.summary("run")["resumed_cases"], 2_000_000)

    @needs_root
    def test_the_network_is_cut_between_namespaces(self):
        near, far = (f"markproof-{os.getpid()}-{side}" for side in ("near", "far"))
        for name in (near, far):
            sh("ip", "netns", "add", name)
            self.addCleanup(sh, "ip", "netns", "delete", name)
        sh("ip", "-n", near, "link", "add", "wire", "type", "veth", "peer", "name", "wire", "netns", far)
        for name, address in ((near, "10.9.0.1/24"), (far, "10.9.0.2/24")):
            sh("ip", "-n", name, "address", "add", address, "dev", "wire")
            sh("ip", "-n", name, "link", "set", "wire", "up")

        self.write("secret", os.urandom(16).hex())
        shared = [STOCK, "--secret-file=secret"]
        endpoint = "tcp://10.9.0.1:5555"
        coordinator = ["coordinator", f"--bind={endpoint}", "gate", "--inline=4", "--shrink-steps=0", *QUICK, *shared]
        run = self.spawn("ip", "netns", "exec", near, MARKPROOF, *coordinator)
        workers = self.spawn(
            "ip", "netns", "exec", far, MARKPROOF, "worker", f"--connect={endpoint}", "--jobs=2", *shared
        )
        run.says(r"[1-9]\d*%")
        sh("ip", "-n", far, "link", "set", "wire", "down")
        run.says(r"lost \d worker")
        run.says("no workers")
        sh("ip", "-n", far, "link", "set", "wire", "up")
        run.ends(1)
        workers.ends(0)
        self.assert_same_run("run", self.local)

    @needs_root
    def test_a_full_disk_is_exit_2_and_resumes(self):
        disk = self.dir / "run"
        disk.mkdir()
        sh("mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", disk)
        self.addCleanup(sh, "umount", "--lazy", disk)
        command = ["check", *JOB, "--shrink-steps=0", "--out=run"]
        self.assertIn("disk is full", self.markproof(*command, expect=2).stderr)
        self.assertFalse((disk / "summary.json").exists())

        # Room for the store, but not for the reports.
        sh("mount", "-o", f"remount,size={(self.local / 'run.db').stat().st_size * 5 // 4}", disk)
        self.assertIn("No space left", self.markproof(*command, "--resume", expect=2).stderr)
        self.assertEqual(list(disk.glob("findings.jsonl")), [])
        sh("mount", "-o", "remount,size=1g", disk)
        self.markproof(*command, "--resume", expect=1)
        self.assert_same_run("run", self.local)

    def test_a_long_document_resumes_in_the_middle_of_its_walk(self):
        self.write(
            "long.md", "".join(f"## Part {n}\n\nSome *text*, and [a link][{n}].\n\n[{n}]: /x\n\n" for n in range(12))
        )
        job = ["--files", "long.md", "--all-chunkings", "--jobs=2"]
        self.coordinator(*job, "--out=whole").ends(0)
        steps = metric((self.dir / "whole/metrics.prom").read_text(), "shards", state="done")

        run = self.coordinator(*job[:-1], "--out=run")
        self.worker(run.endpoint())
        run.reaches("shards", 2, state="done")
        self.assertGreater(metric(get(run.metrics_url())[1], "checkpoints_merged_total"), 0)
        run.stop()
        self.coordinator(*job, "--out=run", "--resume").ends(0)
        self.assertEqual(metric((self.dir / "run/metrics.prom").read_text(), "shards", state="done"), steps)
        self.assertEqual(self.summary("run")["stream_continuations"], self.summary("whole")["stream_continuations"])


class Admission(ClusterCase):
    @needs_root
    def test_a_coordinator_with_no_secret_admits_only_its_own_user(self):
        self.dir.chmod(0o755)
        program = shutil.copy(MARKPROOF, self.dir)
        run = self.coordinator("gate", "--inline=1")
        connect = [program, "worker", f"--connect={run.endpoint()}", "--jobs=1"]
        other = subprocess.run(connect, user=65534, group=65534, capture_output=True, text=True, timeout=100)
        self.assertEqual(other.returncode, 2)
        self.assertIn("only processes of its own user", other.stderr)
        self.worker(run.endpoint()).ends(0)
        self.assertIn("another user", run.ends(0))


class FaultyCodecs(ClusterCase):
    """Each takes about 35 s, most of it asleep."""

    def test_a_codec_that_fails_on_many_inputs_gets_its_verdict_early(self):
        hang = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);"
        runs = []
        for name, fault in {"hang": hang, "crash": "process.exit(3);"}.items():
            self.write(f"{name}.mjs", module(parse=f'if (source.includes("&")) {fault}'))
            runs.append(self.start("check", "gate", "--inline=3", f"--codec={name}.mjs", "--jobs=1"))
        for run in runs:
            self.assertIn("--keep-going", run.ends(1))
            self.assertFalse(run.summary()["complete"])
            self.assertGreater(run.summary()["rules"]["markdown-throws"], 0)


if __name__ == "__main__":
    main()
