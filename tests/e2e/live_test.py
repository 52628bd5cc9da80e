"""markproof corpus --live, against a loopback mock of Confluence Cloud's REST API v2."""

import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from harness import Case, main

TOKEN = "made-up-token"
AUTHORIZATION = "Basic " + base64.b64encode(f"me@example.com:{TOKEN}".encode()).decode()
PAGES = {"11": "<p>one</p>", "12": "<p>zwölf &amp; 😀</p>", "13": "<h1>three</h1>", "14": "", "15": "<p>five</p>"}


class Site(BaseHTTPRequestHandler):
    """Gives two results at a time. Replies in `server.script` go first."""

    def log_message(self, *args):
        pass

    def reply(self, status, body, headers=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.server.seen.append((time.monotonic(), self.path))
        scripted = self.server.script.pop(0) if self.server.script else None
        if scripted == "hang up":
            return None
        if scripted:
            return self.reply(*scripted)
        if self.path == "/_edge/tenant_info" and "Authorization" not in self.headers:
            return self.reply(200, {"cloudId": "c-1"})
        if self.headers["Authorization"] != AUTHORIZATION or not self.path.startswith(self.server.api):
            return self.reply(401, {"message": self.headers["Authorization"]})
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        path = url.path.removeprefix(self.server.api)
        if path == "spaces":
            return self.reply(200, {"results": [{"id": "7", "key": "~ops"}] if query["keys"] == "~ops" else []})
        if path == "spaces/7/pages":
            return self.list_pages(query)
        if path.removeprefix("pages/") in PAGES:
            return self.reply(200, self.page(path.removeprefix("pages/"), query))
        return self.reply(404, {})

    def page(self, number, query):
        storage = {"storage": {"representation": "storage", "value": PAGES[number]}}
        return {"id": number, "status": "current", "body": storage if query.get("body-format") == "storage" else {}}

    def list_pages(self, query):
        start = int(query.get("cursor", 0))
        body = {"results": [self.page(number, query) for number in list(PAGES)[start : start + 2]], "_links": {}}
        following = f"/wiki/api/v2/spaces/7/pages?body-format=storage&cursor={start + 2}"
        # The API names the next results in two places. Each is used alone once.
        if start == 2:
            body["_links"]["next"] = following
        link = f'<{following}>; rel="next", ' if start == 0 else ""
        self.reply(200, body, {"Link": f'{link}<{self.server.url}/wiki>; rel="base"'})


class Live(Case):
    def serve(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        server.seen, server.script, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        server.api = "/wiki/api/v2/"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def setUp(self):
        super().setUp()
        self.site = self.serve()

    def live(self, *args, site=None, token=TOKEN, expect=0):
        env = {"CONFLUENCE_EMAIL": "me@example.com", "CONFLUENCE_API_TOKEN": token}
        done = self.markproof(
            "corpus", "pages", "--live", f"--site={site or self.site.url}", *args, env=env, expect=expect
        )
        for secret in (TOKEN, AUTHORIZATION.split()[1]):
            self.assertNotIn(secret, done.stdout + done.stderr)
        return done

    def saved(self):
        return {path.stem: path.read_text() for path in self.dir.glob("pages/*")}

    def test_a_space_is_fetched_through_every_page_of_results_and_gated(self):
        self.write("pages/11.xhtml", "<p>old</p>")
        self.write("pages/99.xhtml", "<p>gone</p>")
        done = self.live("--space=~ops", "--out=runs/a", site=self.site.url + "/wiki/")
        self.assertEqual(self.saved(), {**PAGES, "99": "<p>gone</p>"})
        self.assertIn("1 page that the space no longer has", done.stderr)
        self.assertEqual(json.loads(done.stdout)["pages"], 6)
        for path in (self.dir / "runs/a").iterdir():
            self.assertNotIn(TOKEN.encode(), path.read_bytes())
        self.assertIn("clean on the Confluence space ~ops", self.markproof("history", "runs").stdout)

    def test_pages_by_id_and_a_codec_that_cannot_see_the_token(self):
        self.write(
            "c.py",
            "import os\nassert 'CONFLUENCE_API_TOKEN' not in os.environ\n"
            "def storage_to_markdown(s): return 'a'\ndef markdown_to_storage(m, base): return base\n",
        )
        self.live("--pages=11,13", "--codec=c.py", "--only=r3-preserving")
        self.assertEqual(set(self.saved()), {"11", "13"})

    def test_it_waits_as_long_as_a_rate_limit_says(self):
        self.site.script = [(429, {}, {"Retry-After": 2})]
        self.live("--pages=11")
        (first, path), (second, again) = self.site.seen
        self.assertEqual(path, again)
        self.assertGreaterEqual(second - first, 2)

    def test_server_errors_and_a_lost_connection_are_tried_again(self):
        self.site.script = [(503, {}), None, (500, {}), None, "hang up"]
        self.assertEqual(self.live("--space=~ops").stderr.count("trying again"), 3)
        self.assertEqual(self.saved(), PAGES)

    def test_a_scoped_token_goes_to_the_gateway(self):
        gateway = self.serve()
        gateway.api, self.site.api = "/ex/confluence/c-1/wiki/api/v2/", "/takes no scoped token"
        self.assertIn("HTTP 401", self.live("--space=~ops", expect=2).stderr)
        self.assertEqual(gateway.seen, [])
        self.live("--space=~ops", f"--gateway={gateway.url}")
        self.assertEqual(self.saved(), PAGES)
        self.live("--pages=11", site=gateway.url + "/ex/confluence/c-1")
        refused = self.live("--pages=11", f"--gateway={gateway.url}", token="wrong", expect=2).stderr
        self.assertIn("read:page:confluence", refused)

    def test_the_token_goes_to_no_other_server(self):
        other = self.serve()
        self.site.script = [(302, {}, {"Location": f"{other.url}/wiki/api/v2/pages/11"})]
        self.assertIn("no redirect", self.live("--pages=11", expect=2).stderr)
        self.site.script = [None, (200, {"results": [], "_links": {"next": f"{other.url}/wiki/api/v2/pages"}})]
        self.assertIn("outside the site", self.live("--space=~ops", expect=2).stderr)
        self.assertEqual(other.seen, [])

    def test_failures_name_their_cause_and_write_nothing(self):
        circle = (200, {"results": [], "_links": {"next": "/wiki/api/v2/spaces/7/pages?cursor=1"}})
        for script, flag, words in [
            ([], "--pages=404", "HTTP 404"),
            ([], "--pages=1x", "a page id is a number"),
            ([], "--space=NONE", "no space NONE"),
            ([(501, {})], "--pages=11", "HTTP 501"),
            ([(429, {}, {"Retry-After": 90000})], "--pages=11", "a wait of 90000 seconds"),
            ([(200, {"id": "../11"})], "--pages=11", "no number"),
            ([(200, {"id": "11", "body": {}})], "--pages=11", "without a body"),
            ([None, circle, circle], "--space=~ops", "circle"),
        ]:
            self.site.script = script
            self.assertIn(words, self.live(flag, expect=2).stderr)
        self.assertIn("check CONFLUENCE_EMAIL", self.live("--pages=11", token="wrong", expect=2).stderr)
        self.assertIn("needs CONFLUENCE_API_TOKEN", self.live("--pages=11", token="", expect=2).stderr)
        self.assertEqual(self.saved(), {})

    def test_only_live_and_a_sound_address_make_a_request(self):
        self.markproof("corpus", f"--site={self.site.url}", "--pages=11", expect=2)
        for site in (self.site.url.replace("http", "ftp"), self.site.url.replace("//", "//me@")):
            self.assertIn("--site", self.live("--pages=11", site=site, expect=2).stderr)
        self.assertEqual(self.site.seen, [])


if __name__ == "__main__":
    main()
