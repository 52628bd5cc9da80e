"""The back-test of the stream, preview and edit rules on publicly reported bugs (../shared/data/field-bugs.json).

A bug counts as found if the buggy release has a finding that shows that bug, and the fixed release, where there is
one, has no finding of that rule and signature on that source. The adapters are in field_streams/. A pattern in
MARKPROOF_ONLY picks packages.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measure import BUILD, ROOT, check, report

BUGS = ROOT.parent / "shared/data/field-bugs.json"
RELEASES = Path(os.environ.get("MARKPROOF_RELEASES", BUILD / "field-streams"))
ADAPTERS = Path(__file__).with_suffix("")
# Packages whose other dependencies only draw, and take hundreds of megabytes.
ONLY_NEEDS: dict[str, list[str]] = {
    "streamdown": ["marked"],
    "streamdown-vue": ["marked"],
    "@ant-design/x-markdown": [],
}
HOST_NEEDS = ["markdown-it@14.1.0", "markdown-it-footnote@4.0.0", "parse5@7.3.0", "react@18.3.1"]
OPT_IN = ("markdown-preview-leaks", "markdown-preview-growth")


@dataclass(frozen=True)
class Symptom:
    """What a finding of one bug looks like: patterns for its rule, its source and its signature and detail."""

    rule: str
    source: str
    words: str = ""


# By the bug's input. Model-labelled, from each bug's description.
REPAIR = "settled|invents"
SYMPTOMS = {
    "max_len": Symptom(REPAIR, r"[^\W_]_[^\W_]", "_"),
    "`**/x`": Symptom(REPAIR, r"^[^*]*`[^`]*\*\*[^`]*`[^*]*$", r"\*"),
    "```\n${x}\n```": Symptom(REPAIR, r"```.*\n.*\$.*\n```", r"\$"),
    "~~ __": Symptom(REPAIR, r"^\W*(~~|__|\*\*)[\W_]*$"),
    "- **\n- __": Symptom(REPAIR, r"- (\*\*?|__?|~~)\n- "),
    "6*7": Symptom(REPAIR, r"^[^*]*\w\*\w[^*]*$", r"\*"),
    "One line.\nother line": Symptom("letters|render", r"\n\w", r"\\\\n"),
    "x[^1]\n\n[^1]: y": Symptom("settled", r"\[\^\w+\].*\[\^\w+\]:"),
    "<details>\n\nx\n\n</details>": Symptom("settled", r"^<(details|div)>[^[]*\n\n[^[]*\n\n</\w+>$"),
    "**on** it": Symptom("flashes", r"\*\*", "<strong> flashes as <em>"),
    "[go](https://a.b/c) on": Symptom("leaks", r"^(a )?\[[^]]*\]\(", "letters|half"),
    "- [go](https://a.b/c) on": Symptom("leaks", r"^- \[[^]]*\]\("),
    "Steps\n- one": Symptom("flashes", r"\w\n- ", "<h2>"),
    "on|off is the switch": Symptom("withholds", r"^[^\n]*\w\|\w[^\n]*$"),
    "fine": Symptom("withholds", r"^\w+$"),
    "- ```html\n  <p>x</p>\n  ```": Symptom("flashes|withholds|settled", r"- ```.*<"),
    "[x](http://a) [x](http://a) [x](http://a)": Symptom("letters", r"(\[\w+\]\([^)]*\)).*\1", "lost"),
    "见**《甲乙丙丁戊己庚辛》条**：": Symptom("letters", r"\*\*.*[\u3000-\u9fff].*\*\*", "lost"),
    "[my_file](http://a) ok": Symptom("letters", r"\[\w+_\w+\]\("),
    "- `a\n- b `c` d": Symptom("letters|invents|flashes", r"- [^`\n]*`[^`\n]*\n- "),
    "# x\n\n# x\n\n# x\n": Symptom("stream", r"^(#+ \w+\n+){2}", r"\bid\b"),
    "<div>\n<b>x</b> y\n<ul>\n<li>z</li>\n</ul>\n</div>": Symptom("stream", r"<(\w+)>.*</\1>"),
    "[a]\n\n": Symptom("growth", r"\["),
    "a\n| a |\n| - |": Symptom("edit", r"\w\n\|?.*\|.*\n.*-"),
}


def install(package: str, version: str) -> Path:
    """Unpacks the release beside its adapter, and gives the adapter."""
    folder = RELEASES / f"{package.rpartition('/')[2]}-{version}"
    if not (folder / "node_modules").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["npm", "pack", "--silent", f"{package}@{version}"], cwd=folder, text=True)
        subprocess.run(["tar", "xzf", archive.strip()], cwd=folder, check=True)
        needs: dict[str, str] = json.loads((folder / "package/package.json").read_text()).get("dependencies", {})
        wanted = [f"{name}@{needs[name]}" for name in ONLY_NEEDS.get(package, list(needs))]
        (folder / "package.json").write_text("{}")
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", *HOST_NEEDS, *wanted], cwd=folder, check=True)
    shutil.copy(ADAPTERS / "host.mjs", folder)
    return Path(
        shutil.copy(ADAPTERS / f"{package.removeprefix('@').split('/')[0 if 'lezer' in package else -1]}.mjs", folder)
    )


@cache
def findings_of(package: str, version: str, opt_in: str) -> list[dict[str, str]]:
    """Those of the default job, with one more rule if `opt_in` names it."""
    adapter = install(package, version)
    job = adapter.with_name("job.toml")
    job.write_text('version = 1\n[[parts]]\nkind = "standard"\n' + (f"[rules]\n{opt_in} = true\n" if opt_in else ""))
    out = adapter.with_name(opt_in or "default")
    check(str(job), f"--codec={adapter}", f"--out={out}", "--shrink-steps=0", *(["--part=stream"] if opt_in else []))
    return [json.loads(line) for line in (out / "findings.jsonl").read_text().split("\n") if line]


def evidence(bug: dict[str, str]) -> dict[str, str] | None:
    """The shortest finding that shows the bug and goes with its fix."""
    symptom = SYMPTOMS[bug["input"]]
    package = bug["package"].split()[0]
    opt_in = next((rule for rule in OPT_IN if rule.endswith(symptom.rule)), "")
    fixed = findings_of(package, bug["fixed_version"], opt_in) if bug["fixed_version"] else []
    still_failing = {(finding["rule"], finding["identity"], finding["signature"]) for finding in fixed}
    shown = [
        finding
        for finding in findings_of(package, bug["buggy_version"], opt_in)
        if (finding["rule"], finding["identity"], finding["signature"]) not in still_failing
        and re.search(symptom.rule, finding["rule"])
        and re.search(symptom.source, finding["source"], re.DOTALL)
        and re.search(symptom.words, f"{finding['signature']}; {finding['detail']}")
    ]
    return min(shown, key=lambda finding: len(finding["source"])) if shown else None


def main() -> None:
    if not BUGS.is_file():
        print("skipped: ../shared/data is not there")
        return
    bugs = [bug for bug in json.loads(BUGS.read_text()) if bug["kind"] != "round-trip"]
    bugs = [bug for bug in bugs if re.search(os.environ.get("MARKPROOF_ONLY", ""), bug["package"])]
    rules = []
    for bug in bugs:
        found = evidence(bug)
        print(f"{bug['package'].split()[0]} {bug['buggy_version']}: {bug['fault']}")
        print(
            f"    {found['rule']} on {found['identity']}: {found['detail'][:160]}" if found else "    not found",
            flush=True,
        )
        rules += [found["rule"]] if found else []
    by_default = sum(rule not in OPT_IN for rule in rules)
    report("stream bugs found by the default job", f"{by_default} of {len(bugs)}", ">= 17", by_default >= 17)
    report("with the opt-in rules", f"{len(rules)} of {len(bugs)}", ">= 19", len(rules) >= 19)


if __name__ == "__main__":
    main()
