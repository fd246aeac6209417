"""A real IMAP server on loopback, with a certificate of its own."""

import getpass
import grp
import os
import pwd
import shutil
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from imapclient import IMAPClient

from tests.support.servers import serving
from workers.queue.run_folder import free_port

PASSWORD = "hush-mailbox"
# Folders of these names take no messages, and give none up.
RIGHTS = "Closed owner lr\nReadOnly owner lri\n"
CONFIG = """
protocols = imap
listen = 127.0.0.1
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
ssl = required
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.key
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
mail_plugins = acl
protocol imap {{
  mail_plugins = acl imap_acl
}}
plugin {{
  acl = vfile:{folder}/rights:cache_secs=0
}}
{more}
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


class Dovecot:
    def __init__(self, folder):
        self.folder, self.ca_file = folder, folder / "server.pem"
        self.port, self.plain_port = free_port(), free_port()

    def client(self, user):
        client = IMAPClient(
            "127.0.0.1", self.port, ssl_context=ssl.create_default_context(cafile=self.ca_file)
        )
        client.login(user, PASSWORD)
        return client


@contextmanager
def dovecot(more=""):
    """Every user name is a mailbox of its own. The password also serves as an OAuth token."""
    program = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin")
    if not program:
        pytest.skip("needs Dovecot")
    user = pwd.getpwnam("nobody" if os.getuid() == 0 else getpass.getuser())  # it keeps no mail as root
    with tempfile.TemporaryDirectory() as name:
        server = Dovecot(Path(name))
        server.folder.chmod(0o755)
        (server.folder / "mail").mkdir()
        (server.folder / "rights").write_text(RIGHTS)
        os.chown(server.folder / "mail", user.pw_uid, user.pw_gid)
        certificate = "req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.pem -subj /CN=test"
        command = ["openssl", *certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(command, cwd=name, check=True, capture_output=True)
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name, "password": PASSWORD}
        (server.folder / "dovecot.conf").write_text(CONFIG.format(**vars(server), **names, more=more))
        with serving([program, "-F", "-c", f"{name}/dovecot.conf"], server.port, server.folder) as process:
            try:
                yield server
            finally:
                process.terminate()  # so that it ends its own children
                process.wait()
