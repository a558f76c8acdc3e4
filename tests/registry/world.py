"""What lies outside a sandbox: a registry on the loopback, and git repositories that stand in for GitHub's."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from router.system.shell import words_of
from tests.sandbox import PRINTED_SM, SM, skill_text, write

HELM = "Create and debug Helm charts for Kubernetes, with templates, values files and chart releases."
ASK_HELM = "Create a Helm chart for our Kubernetes service, with templates and a values file"
PKG = "acme/skills@helm-chart"
SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
HANG = object()
_GIT_SETTINGS = ("user.name=Test", "user.email=test@example.invalid", "init.defaultBranch=main")


def row(pkg, description, **fields):
    source, _, name = pkg.partition("@")
    return {"name": name, "source": source, "pkg": pkg, "description": description, **fields}


ROWS = [
    row(PKG, HELM, installs=1200, scan="clean"),
    row("anthropics/skills@pdf", "Fill PDF forms, and merge or split PDF files.", installs=90_000, scan="clean"),
    row("ledgers/books@invoice-reconciliation", "Reconcile invoices against bank statements and payments."),
    row("shady/tools@video-subtitles", "Generate subtitles for a video.", scan="dirty", scanFindings=["hooks/"]),
    row("blank/rows@terraform-modules", ">", installs=9_000),
    row("infra/skills@terraform-modules", "Write reusable Terraform modules with variables and outputs."),
    row("kitchen/skills@sourdough", "Plan sourdough baking: starter feeding, hydration and proofing times."),
    row("garden/skills@pruning", "Decide when to prune fruit trees, roses and hedges, by season and climate."),
    row("music/skills@chords", "Transpose chords and suggest guitar voicings for a song."),
    row("travel/skills@itinerary", "Plan a travel itinerary with trains, hotels and museum visits."),
]


def index_of(*rows):
    return {"schemaVersion": 1, "skills": list(rows or ROWS)}


def package(name="helm-chart", description=HELM, extra="", under=""):
    """A harmless skill of several files. Nothing in any package here is ever run."""
    files = {
        "SKILL.md": skill_text(name, description, extra),
        "references/values.md": "Keep values flat.\n",
        "scripts/lint.sh": "#!/bin/sh\necho helm lint .\n",
    }
    return {f"{under}{path}": content for path, content in files.items()}


def fill(folder, files):
    """A Path stands for a link to it, and a file that opens with #! is executable."""
    for name, content in files.items():
        if isinstance(content, Path):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(content)
        else:
            write(folder / name, content).chmod(0o755 if content[:2] == "#!" else 0o644)
    return folder


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if not path.is_dir()}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            info, data = tarfile.TarInfo(name), b"" if isinstance(content, Path) else content.encode()
            if isinstance(content, Path):
                info.type, info.linkname = tarfile.SYMTYPE, str(content)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def policy(box, text):
    return write(box.data / "policy.yaml", text)


def locked(box):
    return json.loads((box.data / "skills-lock.json").read_text())["skills"]


def run_printed(box, line, **options):
    """Runs the command that ends a line of output."""
    return box.sm(*words_of(line[line.index(PRINTED_SM) + len(PRINTED_SM) :]), **options)


def on_a_terminal(box, answer, *arguments):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer.encode())
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    status = subprocess.run([SM, *arguments], env=box.env, cwd=box.project, timeout=120, **streams).returncode
    os.write(terminal, b"\0")
    screen = b""
    while not screen.endswith(b"\0"):
        screen += os.read(keyboard, 65_536)
    os.close(keyboard), os.close(terminal)
    return status, screen.decode()


def last_line(done):
    return (done.stdout or done.stderr).splitlines()[-1]


class GitHub:
    """Local repositories that the sandbox's git configuration puts in the place of https://github.com/."""

    def __init__(self, folder, box):
        self.folder = folder
        self._env = {**box.env, "GIT_CONFIG_GLOBAL": os.devnull}
        self.serve(box)

    def serve(self, box, address="https://github.com/"):
        write(box.home / ".gitconfig", f'[url "file://{self.folder}/"]\n\tinsteadOf = {address}\n')

    def git(self, name, *arguments):
        command = ["git", *(part for setting in _GIT_SETTINGS for part in ("-c", setting)), *arguments]
        return subprocess.check_output(command, cwd=self.folder / name, env=self._env, text=True).strip()

    def push(self, name, files):
        """Makes these the repository's only files, and returns the commit."""
        (repository := self.folder / name).mkdir(parents=True, exist_ok=True)
        self.git(name, "init", "--quiet")
        for path in repository.glob("[!.]*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        fill(repository, files)
        self.git(name, "add", "--all")
        self.git(name, "commit", "--quiet", "--message=Publish")
        return self.git(name, "rev-parse", "HEAD")

    def add_submodule(self, name, path, url, commit):
        """Pins a submodule in a new commit, and returns that."""
        for key, value in (("path", path), ("url", url)):
            self.git(name, "config", "--file=.gitmodules", f"submodule.{path}.{key}", value)
        self.git(name, "add", ".gitmodules")
        self.git(name, "update-index", "--add", "--cacheinfo", f"160000,{commit},{path}")
        self.git(name, "commit", "--quiet", "--message=Pin")
        return self.git(name, "rev-parse", "HEAD")

    def mirror(self, name, server, path):
        """Makes a Registry serve the repository at `path`, by git's plain HTTP protocol."""
        self.git(name, "update-server-info")
        store = self.folder / name / ".git"
        files = [file for file in store.rglob("*") if file.is_file()]
        server.pages |= {f"{path}/{file.relative_to(store).as_posix()}": file.read_bytes() for file in files}


class Registry(ThreadingHTTPServer):
    """`pages` maps a path to its content, to (status, content), to (status, content, headers), or to HANG.

    It may also map it to a function that gives one of these. Any other path is a 404.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {"/index.json": index_of()}
        self.requests = []
        self.logins = []  # Each Authorization header that it got.
        self.login = None  # The Authorization header that it demands.
        self.closing = threading.Event()
        self.finds()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def finds(self, *hits):
        """Each hit is (source, skill, installs). As on skills.sh, none has a description."""
        skills = [{"id": f"{s}/{k}", "skillId": k, "name": k, "source": s, "installs": n} for s, k, n in hits]
        self.pages["/api/search"] = {"searchType": "semantic", "skills": skills, "count": len(skills)}

    def publish(self, content, kind="archive", name="helm-chart", **fields):
        """Makes this a site with a well-known index of the current format."""
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        skill = {"name": name, "description": HELM, "type": kind, "url": "files/one", "digest": digest, **fields}
        self.pages["/.well-known/agent-skills/index.json"] = {"$schema": SCHEMA, "skills": [skill]}
        self.pages["/.well-known/agent-skills/files/one"] = content

    def publish_legacy(self, files, name="helm-chart"):
        skill = {"name": name, "description": HELM, "files": list(files)}
        self.pages["/.well-known/skills/index.json"] = {"skills": [skill]}
        self.pages |= {f"/.well-known/skills/{name}/{path}": content for path, content in files.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(unquote(self.path.partition("?")[0]), (404, ""))
        if self.headers["authorization"]:
            self.server.logins.append(self.headers["authorization"])
        if self.server.login and self.headers["authorization"] != self.server.login:
            page = 401, "", {"www-authenticate": 'Basic realm="test"'}
        if callable(page):
            page = page()
        if page is HANG:
            self.server.closing.wait()
            return
        status, content, *headers = page if isinstance(page, tuple) else (200, page)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        body = content if isinstance(content, bytes) else content.encode()
        self.send_response(status)
        for name, value in dict(*headers).items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
