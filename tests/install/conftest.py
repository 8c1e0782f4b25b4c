"""The project as a user gets it: a git URL, an archive made by `meson dist`, and what that installs."""
import shutil
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def git_url(run, root, shared):
    """A repository whose one commit is the working tree."""

    def commit(folder):
        run("git", "init", "--bare", "--initial-branch=main", folder)
        git = ["git", "--git-dir", folder, "--work-tree", root, "-c", "user.name=test", "-c", "user.email=",
               "-c", "commit.gpgsign=false"]
        run(*git, "add", "--all", cwd=root)
        run(*git, "commit", "--message", "The working tree", cwd=root)

    return shared("repository", commit).as_uri()


@pytest.fixture(scope="session")
def installed(run, git_url, shared, tmp_path_factory):
    """A prefix installed from the archive, with the sources and the build gone. That build has no warning."""

    def install(prefix):
        work = tmp_path_factory.mktemp("work")
        run("git", "clone", git_url, work / "clone")
        run("meson", "setup", work / "dist", work / "clone")
        run("meson", "dist", "-C", work / "dist", "--no-tests")
        (archive,) = (work / "dist" / "meson-dist").glob("*.tar.xz")
        run("tar", "xf", archive, cwd=work)
        (source,) = work.glob("ltcfit-*")
        run("meson", "setup", work / "build", source, "--prefix", prefix, "--libdir", "lib", "--werror",
            "-Dtests=disabled")
        run("meson", "install", "-C", work / "build")
        shutil.rmtree(work)

    prefix = shared("prefix", install)
    return SimpleNamespace(prefix=prefix, command=prefix / "bin" / "ltcfit", lib=prefix / "lib",
                           env={"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"})


@pytest.fixture(scope="session")
def compile_against(run, installed, tmp_path_factory):
    """Builds a program against the installed shared library, as pkg-config says to."""

    def build(*words):
        program = tmp_path_factory.mktemp("program") / "program"
        flags = run("pkg-config", "--cflags", "--libs", "ltcfit", env=installed.env).split()
        run(*words, "-Wall", "-Wextra", "-Werror", "-o", program, *flags, f"-Wl,-rpath,{installed.lib}")
        return program

    return build
