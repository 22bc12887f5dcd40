"""Installed outside the checkout, Kollege serves. The dependencies are borrowed from the tests' own environment."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.command import paste, printed_commands
from tests.support.needs import need
from tests.support.transports import Server

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """A new repository of the checkout's files, changes that are not yet committed included."""
    need(shutil.which("git") and (ROOT / ".git").exists(), "git, with a checkout,")
    folder = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message=All"]):
        run(*git, *step, cwd=folder)
    return folder


def built_wheel(repository):
    # By way of the source distribution, so that this is whole too.
    run(sys.executable, "-m", "build", "--no-isolation", cwd=repository)
    with tarfile.open(next(repository.glob("dist/*.tar.gz"))) as sources:
        names = sources.getnames()
    assert any(name.endswith("bundle/index.html") for name in names)
    assert not any("node_modules" in name for name in names)
    return next(repository.glob("dist/*.whl"))


def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
@pytest.mark.outside
def test_an_installed_kollege_serves(tmp_path, repository, source):
    home = tmp_path / "installed"
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--ignore-installed"]
    run(home / "bin/python", "-m", "pip", "install", *options, source(repository), cwd=tmp_path)
    shutil.rmtree(repository)

    server = Server({"HOME": str(tmp_path), "PATH": os.defpath}, command=[home / "bin/kollege"])
    try:
        (create,) = printed_commands(server.output, "account create")
        assert create.split()[0] == str(home / "bin/kollege")
        assert "acct_" in paste(create, tmp_path)
        assert server.request("GET", "/docs/agents/tools/whoami").status == 200
        assets = re.findall(r'"(/assets/[^"]+)"', server.request("GET", "/").text)
        assert {server.request("GET", asset, headers={"accept-encoding": "gzip"}).status for asset in assets} == {200}
    finally:
        server.stop()
    assert (tmp_path / ".local/share/kollege/kollege.db").is_file()


@pytest.mark.parametrize(("name", "groups"), [("run", ["build"]), ("dev", ["build", "dev"])])
def test_the_pinned_files_match_the_project_and_hold_no_address(name, groups):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
    wanted += [line for group in groups for line in project["dependency-groups"][group]]
    lines = (ROOT / "requirements" / f"{name}.txt").read_text().splitlines()
    pins = [re.fullmatch(r"([\w-]+)==([\w.]+)( ; [^:/]+)?", line) for line in lines]

    assert all(pins)
    for requirement in map(Requirement, wanted):
        versions = [pin[2] for pin in pins if pin[1] == canonicalize_name(requirement.name)]
        assert any(version in requirement.specifier for version in versions), f"{requirement}: run scripts/pin"
