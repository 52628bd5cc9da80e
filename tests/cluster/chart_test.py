"""The chart on the cluster of lab.sh, inside whose namespaces this runs."""

import json
import os
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from cluster import ClusterCase, get, metric, wait_until  # noqa: E402
from harness import ROOT, main  # noqa: E402

NODE = "10.244.0.1"
JOB = 'version = 1\n[bound]\ninline = 4\nblocks = 2\n[codec]\nname = "cmark-gfm"\n[[parts]]\nkind = "classic"\n'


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
        return self.sh(ROOT / "helm/runs.sh", "-n", self.namespace, "proof", *args, **options)

    def install(self, namespace, *flags, **values):
        """Installs the chart where the strictest Pod Security Standard is enforced, on a folder of this machine."""
        self.namespace, self.volume = namespace, self.dir / "volume"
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
            "image": {"repository": "localhost/markproof", "tag": "1", "pullPolicy": "Never"},
            "nightly": {"suspend": True},
            "storage": {"className": "", "keepRuns": 3},
            # Slow enough that there is time to interfere.
            "resources": {"requests": {"cpu": "50m"}, "limits": {"cpu": "200m"}},
        }
        self.sh("helm", "install", "proof", ROOT / "helm", "-n", namespace, "-f", "-", *flags, stdin=json.dumps(values))

    def upgrade(self, *flags):
        self.sh("helm", "upgrade", "proof", ROOT / "helm", "-n", self.namespace, "--reuse-values", *flags)

    def show_logs_and_clean_up(self):
        subprocess.run(["kubectl", "-n", self.namespace, "get", "jobs,pods"], check=False)
        selector = "batch.kubernetes.io/job-completion-index=0"
        subprocess.run(["kubectl", "-n", self.namespace, "logs", "-l", selector, "--prefix", "--tail=3"], check=False)
        self.kubectl("delete", "jobs", "--all", "--cascade=foreground")

    def pods(self, job=None, index=None):
        labels = ["app.kubernetes.io/name=markproof"]
        labels += [f"batch.kubernetes.io/job-name={job}"] if job else []
        labels += [f"batch.kubernetes.io/job-completion-index={index}"] if index is not None else []
        return json.loads(self.kubectl("get", "pods", "-o", "json", "-l", ",".join(labels)))["items"]

    def slowly(self, condition, what):
        return wait_until(lambda: condition() or time.sleep(1), what, 600)

    def running(self, job, index):
        def find():
            return [pod for pod in self.pods(job, index) if pod["status"]["phase"] == "Running"]

        return self.slowly(find, f"pod {index} of {job}")[0]

    def coordinator_reaches(self, job, name, least):
        """Also points Prometheus at the coordinator, as a PodMonitor would."""
        address = self.running(job, 0)["status"]["podIP"] + ":9100"
        self.write("targets.json", json.dumps([{"targets": [address]}]))
        self.slowly(lambda: metric(get(f"http://{address}/metrics")[1], name) >= least, f"{name} >= {least}")

    def outcome(self, job):
        def ended():
            conditions = json.loads(self.kubectl("get", "job", job, "-o", "json"))["status"].get("conditions", [])
            return [(it["type"], it["reason"]) for it in conditions if it["type"] in ("Complete", "Failed")]

        return self.slowly(ended, f"the end of {job}")[0]

    def assert_no_pod_runs(self):
        self.slowly(lambda: all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in self.pods()), "no pods")

    def start_prometheus(self):
        self.spawn("prometheus-pushgateway", f"--web.listen-address={NODE}:9091", "--persistence.file=")
        scrapes = [
            {"job_name": "pods", "file_sd_configs": [{"files": ["targets.json"], "refresh_interval": "1s"}]},
            {"job_name": "gateway", "honor_labels": True, "static_configs": [{"targets": [f"{NODE}:9091"]}]},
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
        expression = expression.replace("$suite", ".*").replace("$__rate_interval", "20s")
        status, body = get(f"http://127.0.0.1:9090/api/v1/query?query={urllib.parse.quote(expression)}")
        self.assertEqual(status, 200, expression)
        return [float(row["value"][1]) for row in json.loads(body)["data"]["result"] if row["value"][1] != "NaN"]

    def assert_the_dashboard_has_data(self):
        for panel in json.loads((ROOT / "helm/files/dashboard.json").read_text())["panels"]:
            for target in panel["targets"]:
                wait_until(lambda target=target: self.query(target["expr"]), f"data for {panel['title']}", 30)

    def test_a_nightly_run_survives_lost_pods_and_is_reported(self):
        self.write("deep.toml", JOB)
        local = self.start("check", "deep.toml", "--out=local")
        self.start_prometheus()
        self.install(
            "nightly",
            "--set-file=job.file=deep.toml",
            job={"name": "deep"},
            workers={"count": 3},
            metrics={"pushgateway": f"http://{NODE}:9091"},
        )
        self.kubectl("create", "job", "night", "--from=cronjob/proof-markproof-nightly")
        self.coordinator_reaches("night", "workers", 3)
        self.kubectl("delete", "pod", self.running("night", 2)["metadata"]["name"])
        self.coordinator_reaches("night", "progress_ratio", 0.3)
        wait_until(lambda: self.query('markproof_running{job="pods"} == 1'), "a scrape of the run")
        self.kubectl("delete", "pod", self.running("night", 0)["metadata"]["name"])
        self.coordinator_reaches("night", "running", 1)

        # Findings fail the Job, and its coordinator is not tried again.
        self.assertEqual(self.outcome("night"), ("Failed", "PodFailurePolicy"))
        self.assertEqual(len(self.pods("night", 0)), 1)
        self.assert_no_pod_runs()
        self.runs("fetch", "latest", "night")
        local.ends(1)
        self.assert_same_run("night", "local")
        self.assertGreater(self.summary("night")["resumed_cases"], 0)
        self.assertTrue((self.dir / "night/report.html").exists() and (self.dir / "night/baseline.json").exists())

        findings = self.summary("local")["findings"]
        wait_until(lambda: not self.query('markproof_running{job="pods"}'), "the run's own series to go")
        self.assert_the_dashboard_has_data()
        self.assertEqual(self.query("markproof_new_findings"), [findings])
        self.assertEqual(self.query('ALERTS{alertname="MarkproofNewFindings", alertstate="firing"}'), [1])

        # Two runs at once: a rerun at another image tag, and a full run that is stopped.
        self.runs("start", "stopped", "--set=workers.count=1")
        self.coordinator_reaches("stopped", "progress_ratio", 0.01)
        self.runs("rerun", "again", "night", "--set=image.tag=node", "--set=workers.count=2")
        self.assert_the_dashboard_has_data()
        self.assertEqual(self.outcome("again"), ("Failed", "PodFailurePolicy"))
        self.kubectl("delete", "job", "stopped", "--cascade=foreground")
        self.assert_no_pod_runs()
        self.runs("fetch", "again")
        self.assertEqual(self.findings("again"), self.findings("local"))
        self.assertIn("no baseline", self.runs("fetch", "stopped", expect=2))
        self.assertEqual(metric((self.volume / "stopped/metrics.prom").read_text(), "workers_joined_total"), 1)
        self.assertEqual({path.parent.name for path in self.volume.glob("*/baseline.json")}, {"night", "latest"})
        self.assertEqual(self.query('markproof_new_findings{kind="full"}'), [findings])

    def test_a_node_codec_passes_against_its_baseline_which_a_complete_run_lowers(self):
        self.install("baseline", job={"name": "gate", "codec": "/codec/codec.mjs"}, workers={"count": 2})
        secret = self.kubectl("get", "secret", "proof-markproof", "-o", "jsonpath={.data.secret}")
        self.upgrade("--set=image.tag=node")
        self.assertEqual(self.kubectl("get", "secret", "proof-markproof", "-o", "jsonpath={.data.secret}"), secret)
        for age, name in enumerate(["old", "older", "oldest"], 2):
            self.write(f"volume/{name}/run.db", "")
            os.chown(self.volume / name, 10001, 10001)
            os.utime(self.volume / name / "run.db", (0, time.time() - age * 86400))

        self.runs("start", "first")
        self.assertEqual(self.outcome("first")[0], "Failed")
        self.assertEqual(set(self.runs("list").split()), {"first", "latest", "old", "older"})
        self.runs("fetch", "first")
        seeded = (self.dir / "first/baseline.json").read_text()
        self.upgrade("--set-file=job.baseline=first/baseline.json")
        self.runs("start", "known")

        # The baseline also lists a finding that is gone.
        listed = json.loads(seeded)
        entries = listed["findings"]["markdown-round-trip"]
        entries.append(json.loads(json.dumps(entries[0]).replace("# a", "> a")))
        self.write("longer.json", json.dumps(listed))
        self.assertEqual(self.outcome("known"), ("Complete", "SuccessPolicy"))
        self.upgrade("--set-file=job.baseline=longer.json")
        self.runs("start", "lowered")
        self.assertEqual(self.outcome("lowered")[0], "Failed")
        self.runs("fetch", "lowered")
        self.assertEqual(self.summary("lowered")["fixed"], 1)
        self.assertEqual((self.dir / "lowered/baseline.json").read_text(), seeded)
        self.assert_no_pod_runs()


if __name__ == "__main__":
    main()
