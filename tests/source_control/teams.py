"""Ada and Bruno, each with a working copy of one project. What is checked here goes around Tannery."""

import contextlib
import hashlib
import json
import marshal
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from source_control.gitea import PASSWORD, free_port, wait_for
from tannery.project import history
from tannery.project.project import project_for
from tannery.project.source_control import operations

USERS = ("ada", "bruno")


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        path.chmod(0o644)
    path.write_bytes(text.encode())
    return path


def only(*systems):
    return pytest.mark.parametrize("team", systems, indirect=True)


def save(root, **files):
    return history.save_all(
        project_for(root), {root / f"{name}.glb": text.encode() for name, text in files.items()}
    )


def alone(path):
    return ()


def share(team, **files):
    """Ada submits them, and Bruno gets them."""
    ada = team.be("ada")
    operations.submit(save(ada, **files), "Start", alone)
    operations.get_latest([team.be("bruno")], alone)
    return ada, team.root


def texts(heard, level):
    return [said.text for said in heard if said.level == level]


class Team:
    """The project is a folder of the working copy, and files in its `ignored` folder are ignored."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch, self.cleanup = folder, monkeypatch, contextlib.ExitStack()
        for user in USERS:
            self.home(user).mkdir()

    def home(self, user):
        return self.folder / user

    def top(self, user):
        return self.home(user) / "Jeu @ #1 é"

    def be(self, user):
        """Returns their project's folder."""
        for variable in ("HOME", "APPDATA", "XDG_CONFIG_HOME"):
            self.monkeypatch.setenv(variable, str(self.home(user)))
        self.user, self.root = user, self.top(user) / "art"
        return self.root


class SubversionTeam(Team):
    name = "Subversion"

    def start(self):
        self.repository, self.port = self.folder / "repository", free_port()
        run("svnadmin", "create", self.repository)
        write(
            self.repository / "conf/svnserve.conf",
            "[general]\nanon-access=none\npassword-db=passwd\nrealm=art\n",
        )
        write(self.repository / "conf/passwd", f"[users]\nada={PASSWORD}\nbruno={PASSWORD}\n")
        address = ["--listen-host", "127.0.0.1", "--listen-port", str(self.port)]
        self.server = subprocess.Popen(["svnserve", "-d", "--foreground", "-r", self.repository, *address])
        self.cleanup.callback(self.go_down)
        wait_for(self.port, self.server)
        for user in USERS:
            self.be(user)
            self.log_in(PASSWORD)
            self.top(user).mkdir()
            run(
                "svn",
                "checkout",
                "--non-interactive",
                f"svn://127.0.0.1:{self.port}",
                ".",
                cwd=self.top(user),
            )
            if user == "ada":
                write(self.root / "tannery.toml", "")
                self.svn("add", "art")
                self.svn("propset", "svn:auto-props", "*.glb = svn:needs-lock=*", "art")
                self.svn("propset", "svn:ignore", "ignored", "art")
                self.svn("commit", "-m", "Start")

    def svn(self, *arguments):
        return run("svn", "--non-interactive", *arguments, cwd=self.top(self.user))

    def log_in(self, password):
        realm = f"<svn://127.0.0.1:{self.port}> art"
        saved = {"passtype": "simple", "password": password, "svn:realmstring": realm, "username": self.user}
        text = "".join(f"K {len(key)}\n{key}\nV {len(value)}\n{value}\n" for key, value in saved.items())
        folder = self.home(self.user) / ("Subversion" if os.name == "nt" else ".subversion")
        write(folder / "auth/svn.simple" / hashlib.md5(realm.encode()).hexdigest(), text + "END\n")

    def expire_login(self):
        self.log_in("last year's")

    def go_down(self, silent=False):
        self.server.kill()
        self.server.wait()
        if silent:
            self.cleanup.enter_context(socket.create_server(("127.0.0.1", self.port)))

    def reject_submits(self):
        hook = self.repository / ("hooks/pre-commit.bat" if os.name == "nt" else "hooks/pre-commit")
        write(hook, "#!/bin/sh\necho The branch is frozen >&2\nexit 1\n").chmod(0o755)

    def on_server(self):
        lines = run("svnlook", "tree", "--full-paths", self.repository).splitlines()
        return {line.removeprefix("art/") for line in lines if not line.endswith("/")} - {"tannery.toml"}

    def opened(self):
        lines = self.svn("status").splitlines()
        names = (line[8:].replace("\\", "/") for line in lines if line[0] == "A" or line[5] == "K")
        return {name.removeprefix("art/") for name in names if not (self.top(self.user) / name).is_dir()}

    def last_message(self):
        return run("svnlook", "log", self.repository).strip()


class GitTeam(Team):
    name = "Git LFS"

    def start(self, gitea):
        self.gitea = gitea
        self.url, self.repository = gitea.new_repository()
        self.monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for user in USERS:
            self.be(user)
            lfs = '[filter "lfs"]\nprocess = git-lfs filter-process\nrequired = true\n'
            identity = f"[user]\nname = {user}\nemail = {user}@example.invalid\n"
            write(self.home(user) / ".gitconfig", f"{identity}{lfs}[credential]\nhelper = store\n")
            self.log_in(PASSWORD)
            run("git", "clone", "--quiet", self.url, self.top(user))
            self.git("lfs", "update")
            if user == "ada":
                write(self.root / "tannery.toml", "")
                write(self.root / ".gitignore", "ignored/\n")
                rules = "".join(f"*.{kind} filter=lfs -text lockable\r\n" for kind in ("glb", "png"))
                write(self.top(user) / ".gitattributes", rules)
                self.git("add", ".")
                self.git("commit", "-m", "Start")
                self.git("push", "--no-verify", "--set-upstream", "origin", "HEAD:main")

    def git(self, *arguments):
        return run("git", *arguments, cwd=self.top(self.user))

    def log_in(self, password):
        write(
            self.home(self.user) / ".git-credentials",
            f"http://{self.user}:{password}@127.0.0.1:{self.gitea.port}\n",
        )

    def expire_login(self):
        self.log_in("expired")

    def go_down(self, silent=False):
        """Other tests share the Gitea, so the working copy is pointed at a listener of our own."""
        listener = self.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.git("remote", "set-url", "origin", f"http://127.0.0.1:{listener.getsockname()[1]}/art.git")
        if not silent:
            listener.close()

    def reject_submits(self):
        write(
            self.repository / "hooks/pre-receive", "#!/bin/sh\necho The branch is frozen >&2\nexit 1\n"
        ).chmod(0o755)

    def on_server(self):
        names = run("git", "ls-tree", "-r", "--name-only", "-z", "main:art", cwd=self.repository).split("\0")
        return set(names) - {"", "tannery.toml", ".gitignore"}

    def opened(self):
        locks = json.loads(self.git("lfs", "locks", "--verify", "--json"))["ours"]
        added = self.git("diff", "--cached", "--name-only", "--diff-filter=A", "-z").split("\0")[:-1]
        return {name.removeprefix("art/") for name in (*added, *(lock["path"] for lock in locks))}

    def last_message(self):
        return run("git", "log", "-1", "--format=%B", "main", cwd=self.repository).strip()


class PerforceTeam(Team):
    name = "Perforce"

    def start(self):
        tools, self.file = self.folder / "tools", self.folder / "server"
        here = str(Path(__file__).parent)
        launch = (
            f"import sys; sys.path.append({here!r}); import fake_p4; sys.exit(fake_p4.main(sys.argv[1:]))"
        )
        script = write(tools / "launch.py", launch)
        write(tools / "p4.cmd", f'@"{sys.executable}" -IS "{script}" %*')
        write(tools / "p4", f'#!/bin/sh\nexec "{sys.executable}" -IS "{script}" "$@"\n').chmod(0o755)
        self.monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
        self.monkeypatch.setenv("P4CONFIG", "workspace.ini")
        clients = {}
        for user in USERS:
            write(self.be(user) / "tannery.toml", "")
            write(self.top(user) / "workspace.ini", f"P4PORT={self.file}\nP4USER={user}\nP4CLIENT={user}_pc")
            clients[f"{user}_pc"] = {"user": user, "root": str(self.root), "have": {}, "open": {}}
        self.file.write_bytes(marshal.dumps({}))
        self.set(depot={}, clients=clients, types={"glb": "binary+l", "wsk": "text"}, pending={}, counter=0)
        self.set(log=[], calls=[], misuses=[], expired=[], outage=None, rejects=None, is_edge=False)
        self.cleanup.callback(self.require_no_misuse)

    @property
    def server(self):
        return marshal.loads(self.file.read_bytes())

    def set(self, **values):
        self.file.write_bytes(marshal.dumps(self.server | values))

    def require_no_misuse(self):
        assert self.server["misuses"] == []

    def expire_login(self):
        self.set(expired=[self.user])

    def go_down(self, silent=False):
        self.set(outage="silent" if silent else "refused")

    def reject_submits(self):
        self.set(rejects="The branch is frozen")

    def on_server(self):
        return {name for name, revisions in self.server["depot"].items() if revisions[-1] is not None}

    def opened(self):
        assert self.server["pending"] == {}
        return set(self.server["clients"][f"{self.user}_pc"]["open"])

    def last_message(self):
        return self.server["log"][-1]
