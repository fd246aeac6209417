import shutil
import subprocess
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    """A private CA, the options that make a Redis serve TLS as 127.0.0.1 under it, and an unrelated CA."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not on the PATH")
    folder = tmp_path_factory.mktemp("tls")

    def issue(name, *options):
        key = f"-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout {name}.key".split()
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.pem", "-subj", f"/CN={name}", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return folder / f"{name}.pem"

    ca, other = (issue(name, "-addext", "keyUsage=keyCertSign") for name in ("ca", "other"))
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:false"]
    server = issue("server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    files = {"cert": server, "key": server.with_suffix(".key"), "ca-cert": ca}

    def options(port):
        named = (word for kind, path in files.items() for word in (f"--tls-{kind}-file", str(path)))
        return ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no", *named]

    return SimpleNamespace(ca=ca, other_ca=other, options=options)
