"""A small lossless JavaScript codec into which tests plant faults, and readers of markproof's output."""

import json

from harness import ROOT, Case

JOB = """version = 1
name = "toy"
{top}
[bound]
inline = {inline}
blocks = 1
[codec]
name = "{codec}"
deadline_seconds = {deadline}
memory_mib = 512
{tail}
"""


def module(parse="", serialize="", rest=""):
    """`parse` and `serialize` are statements that may change `text` or return."""
    return f"""{rest}
export function parse(source) {{
  let text = source.replace(/\\r\\n?/g, "\\n");
  {parse}
  return {{ type: "doc", text }};
}}
export function serialize(document) {{
  let {{ text }} = document;
  {serialize}
  return text;
}}
"""


class ToyCase(Case):
    def job(self, codec="codec.mjs", inline=1, deadline=10, top="", tail=""):
        self.write("job.toml", JOB.format(codec=codec, inline=inline, deadline=deadline, top=top, tail=tail))

    def codec(self, **faults):
        self.write("codec.mjs", module(**faults))

    def check(self, *flags, expect=0, env=None):
        """Runs the job, and adds `summary` and `findings` to the result."""
        if not (self.dir / "job.toml").exists():
            self.job()
        env = {"GITHUB_ACTIONS": "", **(env or {})}
        done = self.markproof("check", "job.toml", "--jobs=1", *flags, expect=expect, env=env)
        lines = [json.loads(line) for line in done.stdout.split("\n") if line]
        done.summary, done.findings = (lines[0] if lines else None), lines[1:]
        return done

    def assert_schema(self, name, *values):
        try:
            import jsonschema
        except ImportError:
            self.skipTest("this Python has no jsonschema")
        validator = jsonschema.Draft202012Validator(json.loads((ROOT / f"schema/{name}.schema.json").read_text()))
        self.assertTrue(values)
        for value in values:
            validator.validate(value)
