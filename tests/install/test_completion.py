"""The installed man page and completion scripts, in the programs that read them."""
import os
import pty
import re
import select
import subprocess

import pytest

CASES = [
    ("conv", "convert"),
    ("fit --targ", "--target"),
    ("fit --target thr", "threejs"),
    ("fit --target=thr", "--target=threejs"),
    ("fit -o fo", "folder"),
    ("check --max light=1 fi", "file.dds"),
    ("report x -o fi", "file.dds"),
    ("list tar", "targets"),
]
LIST_CASE = ("fit --format dds,np", "dds,npy")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file.dds").touch()
    return tmp_path


def completed(shell, setup, typed, folder):
    """Types a line, a tab and a return at a shell's prompt, and returns the last word that the shell ran."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(shell, stdin=theirs, stdout=theirs, stderr=theirs, cwd=folder, start_new_session=True,
                          env={"PATH": os.environ["PATH"], "HOME": folder, "TERM": "vt100"}) as process:
        def answer(line, pattern):
            os.write(ours, f"{line}\n".encode())
            seen = b""
            while not (match := re.search(pattern, seen)):
                assert select.select([ours], [], [], 60)[0], seen
                seen += os.read(ours, 4096)
            return match[1].decode()

        try:
            answer(setup + '; ltcfit() { echo "<$((1 + 1))>${@: -1}<"; }; PS1="$((6 * 7))>"', rb"(42>)")
            return answer(f"ltcfit {typed}\t", rb"<2>(.*)<").rstrip("/,")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("typed, word", CASES + [LIST_CASE])
def test_bash(installed, folder, typed, word):
    setup = f". {installed.prefix}/share/bash-completion/completions/ltcfit.bash"
    assert completed(["bash", "--norc", "-i"], setup, typed, folder) == word


@pytest.mark.parametrize("typed, word", CASES + [LIST_CASE])
def test_zsh(installed, folder, tmp_path_factory, typed, word):
    dump = tmp_path_factory.getbasetemp() / "zcompdump"
    setup = f"fpath+={installed.prefix}/share/zsh/site-functions; autoload compinit; compinit -u -d {dump}"
    assert completed(["zsh", "-f", "-i"], setup, typed, folder) == word


@pytest.mark.parametrize("typed, word", CASES)
def test_fish(run, installed, folder, typed, word):
    script = f"source {installed.prefix}/share/fish/vendor_completions.d/ltcfit.fish; complete -C 'ltcfit {typed}'"
    offered = run("fish", "-c", script, cwd=folder, env={"HOME": folder / "folder"})
    assert [line.split("\t")[0].rstrip("/") for line in offered.splitlines()] == [word]


def test_the_man_page_has_every_word_of_the_help(run, installed):
    page = installed.prefix / "share" / "man" / "man1" / "ltcfit.1"
    run("mandoc", "-T", "lint", "-W", "error", page)
    text = re.sub(".\b", "", run("mandoc", "-T", "ascii", "-O", "width=1000", page))
    commands = re.findall(r"^  (\w+) ", run(installed.command, "--help"), re.M)
    assert "fit" in commands
    for command in commands:
        section = re.search(rf"^   ltcfit {command}\n(.*?)^ {{0,3}}\S", text, re.M | re.S)[1]
        wanted = run(installed.command, command, "--help").split("\n", 1)[1]
        assert set(re.findall(r"[\w-]+", wanted)) <= set(re.findall(r"[\w-]+", section))
