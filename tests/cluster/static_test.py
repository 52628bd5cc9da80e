"""What can be checked of the chart, alerts, dashboard, Compose file and workflow with no cluster."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# JSON has no enums, so each string enum of the schema is widened to its values.
TYPED_DASHBOARD = """
import type { Dashboard } from "@grafana/schema";
type AsJson<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]: AsJson<T[K]> } : T;
export const dashboard: AsJson<Dashboard> = %s;
"""
AS_JSON = """{{ range splitList "\\n---\\n" (.Files.Get "rendered") }}
# {{ fromYaml . | toJson }}
{{ end }}"""


class Static(unittest.TestCase):
    def check(self, *command, passes=True, **options):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
        self.assertEqual(done.returncode == 0, passes, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_each_alert_is_tested(self):
        self.check("promtool", "test", "rules", HERE / "alerts_test.yaml")
        alerts = set(re.findall(r"alert: (\w+)", (ROOT / "helm/files/alerts.yaml").read_text()))
        self.assertEqual(
            set(re.findall(r"alertname: (\w+)\n +exp_alerts", (HERE / "alerts_test.yaml").read_text())), alerts
        )

    def test_the_dashboard_type_checks(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.check(
            "npm", "install", "--prefix", folder, "--ignore-scripts", "@grafana/schema@13.2.3", "typescript@5.9.3"
        )
        dashboard = (ROOT / "helm/files/dashboard.json").read_text()
        flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "esnext", "--moduleResolution", "bundler"]
        for text, passes in [(dashboard, True), (dashboard.replace('"gridPos"', '"gridPosition"'), False)]:
            (folder / "dashboard.ts").write_text(TYPED_DASHBOARD % text)
            self.check("node_modules/.bin/tsc", *flags, "dashboard.ts", passes=passes, cwd=folder)

    def test_the_chart_lints_and_its_schema_refuses_mistakes(self):
        extras = ",".join(f"metrics.{name}.enabled=true" for name in ("podMonitor", "prometheusRule", "dashboard"))
        self.check("helm", "lint", "--strict", ROOT / "helm", "--set", extras)
        rendered = self.check("helm", "template", "a" * 53, ROOT / "helm", "--set", extras)
        self.assertIn("kind: PodMonitor", rendered)
        self.assertIn("alert: MarkproofRunStalled", rendered)
        self.assertLessEqual(len(re.search(r"name: (\S+-nightly)", rendered)[1]), 48)
        for mistake in ("workers.count=0", "worker.count=3", "nightly.schedule=nightly", "onDemand.name=Big"):
            self.assertIn("schema", self.check("helm", "template", ROOT / "helm", "--set", mistake, passes=False))

    def objects(self, *flags, release="proof"):
        """What the chart renders, by kind. helm is the YAML parser."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "templates").mkdir()
        (folder / "Chart.yaml").write_text("{apiVersion: v2, name: json, version: 0.0.0}")
        (folder / "rendered").write_text(self.check("helm", "template", release, ROOT / "helm", *flags))
        (folder / "templates/all.yaml").write_text(AS_JSON)
        lines = self.check("helm", "template", folder).splitlines()
        return {it["kind"]: it for it in (json.loads(line[2:]) for line in lines if line.startswith('# {"'))}

    def pods(self, objects):
        """The specs of a run's coordinator and of its workers."""
        coordinator = objects["CronJob"]["spec"]["jobTemplate"]["spec"]["template"]["spec"]
        (workers,) = (it["value"] for it in coordinator["initContainers"][1]["env"] if it["name"] == "WORKERS")
        return coordinator, json.loads(workers)["spec"]["template"]["spec"]

    def test_a_codec_sees_no_token_and_no_other_run(self):
        coordinator, worker = self.pods(self.objects())
        self.assertEqual({it["name"] for it in worker["volumes"]}, {"config", "secret", "tmp"})
        self.assertNotIn("affinity", worker)
        self.assertEqual([pod["automountServiceAccountToken"] for pod in (coordinator, worker)], [False, False])
        mounts = {it["name"]: it for it in coordinator["containers"][0]["volumeMounts"]}
        self.assertEqual(set(mounts), {"runs", "config", "secret", "tmp"})
        self.assertEqual(mounts["runs"]["subPathExpr"], "$(RUN_NAME)")

    def test_workers_give_way_to_a_coordinator(self):
        objects = self.objects()
        self.assertEqual(self.pods(objects)[1]["priorityClassName"], objects["PriorityClass"]["metadata"]["name"])
        self.assertLess(objects["PriorityClass"]["value"], 0)
        for setting, name in [("name=low", "low"), ("create=false", "")]:
            objects = self.objects(f"--set=workers.priorityClass.{setting}")
            self.assertNotIn("PriorityClass", objects)
            self.assertEqual(self.pods(objects)[1]["priorityClassName"], name)

    def test_a_release_may_start_with_a_digit_and_has_alerts_of_its_own(self):
        objects = self.objects("--set=metrics.prometheusRule.enabled=true", "--namespace=7", release="2026")
        self.assertNotIn("Service", objects)
        self.assertEqual(objects["RoleBinding"]["subjects"][0]["namespace"], "7")
        for rule in objects["PrometheusRule"]["spec"]["groups"][0]["rules"]:
            self.assertIn('release="7.2026"', rule["expr"])

    def test_the_compose_file_and_the_workflow_are_valid(self):
        self.check(
            "docker-compose", "-f", ROOT / "docker/compose.yaml", "config", env={**os.environ, "MARKPROOF_SECRET": "x"}
        )
        self.check("promtool", "check", "config", "--syntax-only", ROOT / "docker/prometheus.yml")
        self.check("actionlint", ROOT / "packaging/github-workflow.yml")


if __name__ == "__main__":
    unittest.main(verbosity=2)
