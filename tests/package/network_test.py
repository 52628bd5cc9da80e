"""TLS, proxies and name look-up from the tarball, against mocks in a network namespace of this test's own."""

import os
import socketserver
import ssl
import struct
import subprocess
import sys
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from roots import DEBIAN, Case, debian_root, unpack

KNOWN = b"\x07gateway\x04test\x00"  # the one name that the name server knows


class NameServer(socketserver.BaseRequestHandler):
    def handle(self):
        query, channel = self.request
        end = query.index(0, 12) + 5
        found = query[12:end].startswith(KNOWN)
        address = found and query[end - 4 : end - 2] == b"\0\1"
        header = query[:2] + struct.pack(">5H", 0x8180 if found else 0x8183, 1, address, 0, 0)
        record = struct.pack(">3HIH4B", 0xC00C, 1, 1, 60, 4, 127, 0, 0, 1) if address else b""
        channel.sendto(header + query[12:end] + record, self.client_address)


class Gateway(BaseHTTPRequestHandler):
    """Takes pushed metrics. As a proxy, it is itself the far end of every tunnel."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append("metrics" if b"markproof_" in body else body)
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def do_CONNECT(self):
        self.server.seen.append(self.path)
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            Gateway(tunnel, self.client_address, self.server)
        self.close_connection = True

    def log_message(self, *_):
        pass


class Network(Case):
    def serve(self, server):
        threading.Thread(target=self.enterContext(server).serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        return server.server_address[1]

    def setUp(self):
        super().setUp()
        self.home, self.seen = self.new_home(), []
        self.certificate = self.home / "certificate.pem"
        self.call(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key", "-subj", "/CN=test"),
            *("-addext", "subjectAltName=DNS:gateway.test,DNS:hidden.test", "-out", self.certificate),
        )
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.certificate, self.dir / "key")
        secure, proxy = (ThreadingHTTPServer(("127.0.0.1", 0), Gateway) for _ in range(2))
        secure.socket = tls.wrap_socket(secure.socket, server_side=True)
        secure.seen, proxy.seen, proxy.tls = self.seen, self.seen, tls
        self.port, self.proxy_port = self.serve(secure), self.serve(proxy)
        self.serve(socketserver.UDPServer(("127.0.0.1", 53), NameServer))
        self.root, self.markproof = self.bare_root()
        self.trust = {"SSL_CERT_FILE": "/tmp/certificate.pem"}

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def push(self, host="gateway.test", **options):
        """What the mocks saw of one run, and what it printed."""
        self.seen.clear()
        command = [self.markproof, "check", "gate", "--inline=1", f"--pushgateway=https://{host}:{self.port}"]
        done = self.enter(self.root, self.home, *command, network=True, **options)
        return self.seen.copy(), done.stderr

    def assert_pushed(self, *host, **options):
        seen, printed = self.push(*host, **options)
        self.assertEqual(set(seen), {"metrics"}, printed)

    def assert_refused(self, cause, *host, **options):
        seen, printed = self.push(*host, **options)
        self.assertEqual(seen, [])
        self.assertRegex(printed, cause)

    def test_a_name_is_found_by_dns_or_in_the_hosts_file(self):
        self.assert_pushed(env=self.trust)
        self.assert_refused("resolve", "hidden.test", env=self.trust)
        self.write("etc/hosts", "127.0.0.1 hidden.test\n")
        self.assert_pushed("hidden.test", env=self.trust)

    def test_the_hosts_plug_ins_are_not_used(self):
        self.write("etc/nsswitch.conf", "hosts: mdns4_minimal [!SUCCESS=return] dns\n")
        self.assert_pushed(env=self.trust)

    def test_a_certificate_is_checked(self):
        self.assert_refused("peer certificate")
        self.assert_refused("peer certificate", "127.0.0.1", env=self.trust)

    def test_each_distributions_authorities_are_found_and_else_the_bundled_ones(self):
        for name in (
            "etc/ssl/certs/ca-certificates.crt",
            "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "etc/ssl/ca-bundle.pem",
            f".{self.markproof}/../../share/markproof/ca-certificates.crt",
        ):
            with self.subTest(name):
                file = self.write(os.path.normpath(name), self.certificate.read_text())
                self.assert_pushed()
                file.unlink()

    def test_a_proxy_is_used(self):
        seen, printed = self.push("hidden.test", env={**self.trust, "https_proxy": f"gateway.test:{self.proxy_port}"})
        self.assertEqual(set(seen), {f"hidden.test:{self.port}", "metrics"}, printed)

    def test_under_each_debians_own_settings(self):
        resolver = [(self.write("resolv.conf", "nameserver 127.0.0.1\n"), "/etc/resolv.conf")]
        self.markproof = f"/tmp/{unpack('x64', self.home).name}/bin/markproof"
        for release in DEBIAN:
            with self.subTest(debian=release):
                self.root = debian_root(release, "python3-venv")  # it has OpenSSL's settings and authorities
                self.assert_pushed(env=self.trust, binds=resolver)
                self.assert_refused("peer certificate", binds=resolver)


if __name__ == "__main__":
    for release in DEBIAN:
        debian_root(release, "python3-venv")  # while there is still a network
    if "OWN_NETWORK" not in os.environ:
        os.execvpe("unshare", ["unshare", "--net", sys.executable, *sys.argv], {**os.environ, "OWN_NETWORK": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    unittest.main()
