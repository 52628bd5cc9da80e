"""The chart on the cluster of lab.sh, inside whose namespaces this runs."""

import json
import os
import shutil
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from cluster import ClusterCase, get, metric, wait_until  # noqa: E402
from harness import ROOT, main  # noqa: E402

HUB = "10.0.0.1"
CODEC = "/codec/codec.mjs"
FIRST_RELEASE = "41aa8e2"
OLD_RUN = ROOT / "tests/results/release-0.1.0/run"
os.environ["PATH"] += f":{Path(os.environ['NODE']).parent}"


class Chart(ClusterCase):
    def sh(self, *command, stdin=None, expect=0):
        done = subprocess.run(
            list(map(str, command)), input=stdin, capture_output=True, text=True, cwd=self.dir, check=False
        )
        self.assertEqual(done.returncode, expect, f"{command}\n{done.stdout}{done.stderr}")
        return done.stdout if expect == 0 else done.stderr

    def kubectl(self, *args, **options):
        return self.sh("kubectl", "-n", self.namespace, *args, **options)

    def runs(self, *args, **options):
        return self.sh(ROOT / "helm/runs.sh", "-n", self.namespace, self.release, *args, **options)

    def install(self, namespace, release, chart=ROOT / "helm", **values):
        """Installs the chart where the strictest Pod Security Standard is enforced, on a folder of this machine."""
        self.namespace, self.release, self.volume = namespace, release, self.dir / "volume"
        self.volume.mkdir()
        os.chown(self.volume, 10001, 10001)
        self.kubectl("create", "namespace", namespace)
        self.addCleanup(self.show_logs_and_clean_up)
        self.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
        spec = {
            "capacity": {"storage": "20Gi"},
            "accessModes": ["ReadWriteOnce"],
            "hostPath": {"path": str(self.volume)},
        }
        volume = {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": namespace}, "spec": spec}
        self.kubectl("create", "-f", "-", stdin=json.dumps(volume))
        values |= {
            "image": {"repository": "localhost/markproof", "tag": "node", "pullPolicy": "Never"},
            "job": {"name": "gate", "codec": CODEC},
            "nightly": {"suspend": True},
            "storage": {"className": "", "keepRuns": 4},
        }
        self.sh("helm", "install", release, chart, "-n", namespace, "-f", "-", stdin=json.dumps(values))

    def upgrade(self, *flags):
        self.sh("helm", "upgrade", self.release, ROOT / "helm", "-n", self.namespace, "--reuse-values", *flags)

    def show_logs_and_clean_up(self):
        for command in (
            ["get", "jobs,replicasets,pods", "-o", "wide"],
            ["logs", "-l", "app.kubernetes.io/name=markproof", "--all-containers", "--prefix", "--tail=3"],
            ["uncordon", "node1", "node2"],
        ):
            subprocess.run(["kubectl", "-n", self.namespace, *command], check=False)
        self.kubectl("delete", "jobs", "--all", "--cascade=foreground")

    def pods(self, *labels, phase=None):
        """Those that are being deleted have no phase."""
        selector = ",".join(["app.kubernetes.io/name=markproof", *labels])
        pods = json.loads(self.kubectl("get", "pods", "-o", "json", "-l", selector))["items"]
        return [
            pod
            for pod in pods
            if not phase or (pod["status"]["phase"] == phase and "deletionTimestamp" not in pod["metadata"])
        ]

    def workers(self, run, phase="Running"):
        return self.pods(f"markproof/run={run}", phase=phase)

    def slowly(self, condition, what, seconds=900):
        return wait_until(lambda: condition() or time.sleep(1), what, seconds)

    def coordinator_of(self, run):
        return self.slowly(lambda: self.pods(f"job-name={run}", phase="Running"), f"the coordinator of {run}")[0]

    def reaches(self, run, name, least, **labels):
        """Also points Prometheus at the coordinator, as a PodMonitor would."""
        address = self.coordinator_of(run)["status"]["podIP"] + ":9100"
        self.write("targets.json", json.dumps([{"targets": [address]}]))
        page = f"http://{address}/metrics"
        self.slowly(lambda: metric(get(page)[1], name, **labels) >= least, f"{name} >= {least}", 300)

    def evict(self, pods):
        for name in (pod["metadata"]["name"] for pod in pods):
            eviction = json.dumps({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}})
            path = f"/api/v1/namespaces/{self.namespace}/pods/{name}/eviction"
            self.kubectl("create", "--raw", path, "-f", "-", stdin=eviction)

    def drain(self, node):
        self.kubectl("drain", node, "--delete-emptydir-data", "--timeout=300s")

    def assert_workers_are_back(self, run, count):
        started = time.monotonic()
        self.slowly(lambda: len(self.workers(run)) >= count, f"{count} workers of {run}", 60)
        print(f"{count} workers after {time.monotonic() - started:.0f} s", file=sys.stderr)

    def outcome(self, job):
        def ended():
            conditions = json.loads(self.kubectl("get", "job", job, "-o", "json"))["status"].get("conditions", [])
            return [(it["type"], it["reason"]) for it in conditions if it["type"] in ("Complete", "Failed")]

        return self.slowly(ended, f"the end of {job}")[0]

    def assert_nothing_is_left(self):
        self.slowly(lambda: all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in self.pods()), "no pods")
        self.assertEqual(self.kubectl("get", "replicasets", "-o", "name"), "")

    def start_prometheus(self):
        self.spawn("prometheus-pushgateway", f"--web.listen-address={HUB}:9091", "--persistence.file=")
        scrapes = [
            {"job_name": "pods", "file_sd_configs": [{"files": ["targets.json"], "refresh_interval": "1s"}]},
            {"job_name": "gateway", "honor_labels": True, "static_configs": [{"targets": [f"{HUB}:9091"]}]},
        ]
        rules = [str(ROOT / "helm/files/alerts.yaml")]
        timing = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        self.write("prometheus.yml", json.dumps({"global": timing, "rule_files": rules, "scrape_configs": scrapes}))
        self.spawn(
            "prometheus",
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=tsdb",
            "--web.listen-address=127.0.0.1:9090",
        )

    def query(self, expression):
        expression = expression.replace("$suite", ".*").replace("$release", ".*").replace("$__rate_interval", "20s")
        status, body = get(f"http://127.0.0.1:9090/api/v1/query?query={urllib.parse.quote(expression)}")
        self.assertEqual(status, 200, expression)
        return [float(row["value"][1]) for row in json.loads(body)["data"]["result"] if row["value"][1] != "NaN"]

    def assert_the_dashboard_has_data(self):
        for panel in json.loads((ROOT / "helm/files/dashboard.json").read_text())["panels"]:
            for target in panel["targets"]:
                wait_until(lambda target=target: self.query(target["expr"]), f"data for {panel['title']}", 30)

    def test_a_nightly_run_survives_what_spot_nodes_do_and_keeps_its_alert(self):
        local = self.start("check", "gate", f"--codec={os.environ['LAB_DIR']}{CODEC}", "--jobs=1", "--out=local")
        self.start_prometheus()
        self.install("nightly", "1st", metrics={"pushgateway": f"http://{HUB}:9091"})
        self.kubectl("create", "job", "night", "--from=cronjob/1st-markproof-nightly")
        self.spread_and_disturb("night")

        # Findings fail the Job, and its coordinator is not tried again.
        self.assertEqual(self.outcome("night"), ("Failed", "PodFailurePolicy"))
        self.assert_nothing_is_left()
        self.runs("fetch", "latest", "night")
        local.ends(1)
        self.assert_same_run("night", "local")
        self.assertGreater(self.summary("night")["resumed_cases"], 0)
        self.assertTrue((self.dir / "night/report.html").exists() and (self.dir / "night/baseline.json").exists())

        findings = self.summary("local")["findings"]
        nightly = '{release="nightly.1st", kind="full", codec=~"codec.mjs-.*"}'
        alert = 'ALERTS{alertname="MarkproofNewFindings", alertstate="firing", codec=~"codec.mjs-.*"}'
        wait_until(lambda: not self.query('markproof_running{job="pods"}'), "the run's own series to go")
        self.assertEqual((self.query(f"markproof_new_findings{nightly}"), self.query(alert)), ([findings], [1]))
        last_pass = self.query(f"markproof_last_complete_timestamp_seconds{nightly}")

        # Three runs at once, none of which speaks for the nightly.
        self.runs("start", "narrow", "--set=job.args={--case=a}", "--set=workers.count=1")
        self.runs("start", "other", "--set=job.codec=markproof,image.tag=1", "--set=workers.count=1")
        self.runs("rerun", "again", "night", "--set=workers.count=1")
        self.markproof("search", "--cases=500", "--jobs=1", f"--pushgateway={HUB}:9091")
        self.assertEqual(
            [self.outcome(run)[0] for run in ("narrow", "other", "again")], ["Failed", "Complete", "Failed"]
        )
        self.assert_nothing_is_left()
        wait_until(
            lambda: len(self.query('markproof_running{job="markproof", kind!="unfinished"}')) == 5, "five groups"
        )
        self.assertEqual((self.query(f"markproof_new_findings{nightly}"), self.query(alert)), ([findings], [1]))
        self.assertEqual(self.query(f"markproof_last_complete_timestamp_seconds{nightly}"), last_pass)
        self.assert_the_dashboard_has_data()
        self.runs("fetch", "again")
        self.assertEqual(self.findings("again"), self.findings("local"))
        self.assertEqual(
            {path.parent.name for path in self.volume.glob("*/baseline.json")}, {"night", "other", "latest"}
        )

    def spread_and_disturb(self, run):
        # Each node has room for two CPUs, so one of the four workers waits.
        self.reaches(run, "workers", 3, state="busy")
        wait_until(lambda: self.query('markproof_running{job="pods"} == 1'), "a scrape of the run")
        home = self.coordinator_of(run)["spec"]["nodeName"]
        (away,) = {pod["spec"]["nodeName"] for pod in self.workers(run)} - {home}
        self.assertEqual({pod["spec"]["nodeName"] for pod in self.workers(run)}, {home, away})
        listing = self.kubectl("exec", self.coordinator_of(run)["metadata"]["name"], "--", "ls", "/runs")
        self.assertEqual(listing.split(), ["own"])

        self.drain(away)
        self.kubectl("uncordon", away)
        self.assert_workers_are_back(run, 3)
        # A Job would by now wait for more than a minute.
        for _ in range(4):
            self.evict(self.workers(run))
            self.assert_workers_are_back(run, 3)

        self.runs("scale", run, 6)
        self.slowly(lambda: len(self.workers(run, "Pending")) == 3, "more workers than fit")
        self.reaches(run, "progress_ratio", 0.01)
        self.evict([*self.workers(run), self.coordinator_of(run)])
        self.reaches(run, "workers", 3, state="busy")
        self.assertEqual(len(self.workers(run) + self.workers(run, "Pending")), 6)

        # Another run's coordinator takes a worker's place.
        self.runs("start", "stopped", "--set=coordinator.resources.requests.cpu=1")
        self.reaches("stopped", "running", 1)
        self.kubectl("delete", "job", "stopped", "--cascade=foreground")
        self.assertIn("no baseline", self.runs("fetch", "stopped", expect=2))

        home = self.coordinator_of(run)["spec"]["nodeName"]
        self.drain(home)
        self.assertNotEqual(self.coordinator_of(run)["spec"]["nodeName"], home)
        self.kubectl("uncordon", home)

    def test_an_upgrade_keeps_runs_and_secret_and_a_complete_run_lowers_the_baseline(self):
        self.sh("git", "-C", ROOT, "archive", f"--output={self.dir}/old.tar", FIRST_RELEASE, "helm")
        self.sh("tar", "-xf", "old.tar")
        self.install("upgrade", "proof", self.dir / "helm", workers={"count": 2})
        secret = self.kubectl("get", "secret", "proof-markproof", "-o", "jsonpath={.data.secret}")
        for age, name in enumerate(["old", "older", "oldest", "ancient"], 2):
            shutil.copytree(OLD_RUN, self.volume / name)
            os.utime(self.volume / name / "run.db", (0, time.time() - age * 86400))
        (self.volume / "latest").symlink_to("old")
        self.sh("chown", "-hR", "10001:10001", self.volume)

        self.upgrade()
        self.assertEqual(self.kubectl("get", "secret", "proof-markproof", "-o", "jsonpath={.data.secret}"), secret)
        self.runs("fetch", "latest", "kept")
        self.assertEqual((self.dir / "kept/run.db").read_bytes(), (OLD_RUN / "run.db").read_bytes())
        self.runs("start", "first")
        self.assertEqual(self.outcome("first")[0], "Failed")
        self.assertEqual(set(self.runs("list").split()), {"first", "latest", "old", "older", "oldest"})
        self.runs("fetch", "latest", "first")
        seeded = (self.dir / "first/baseline.json").read_text()
        self.upgrade("--set-file=job.baseline=first/baseline.json")
        self.runs("start", "known")
        self.assertEqual(self.outcome("known")[0], "Complete")

        # The baseline also lists a finding that is gone.
        listed = json.loads(seeded)
        entries = listed["findings"]["markdown-round-trip"]
        entries.append(json.loads(json.dumps(entries[0]).replace("# a", "> a")))
        self.write("longer.json", json.dumps(listed))
        self.upgrade("--set-file=job.baseline=longer.json")
        self.runs("start", "lowered")
        self.assertEqual(self.outcome("lowered")[0], "Failed")
        self.runs("fetch", "lowered")
        self.assertEqual(self.summary("lowered")["fixed"], 1)
        self.assertEqual((self.dir / "lowered/baseline.json").read_text(), seeded)
        self.assert_nothing_is_left()


if __name__ == "__main__":
    main()
