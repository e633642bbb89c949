"""tools/check-layers passes the project's sources, and fails each kind of fault."""
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def check(folder, files=None):
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    done = subprocess.run([sys.executable, ROOT / "tools/check-layers", folder], capture_output=True, text=True)
    assert done.stderr == ""
    assert done.returncode == (1 if done.stdout else 0)
    return done.stdout


def test_the_sources_pass():
    assert check(ROOT / "src") == ""


@pytest.mark.parametrize("line", [
    "#include <unistd.h>", "#  include <sys/mman.h>", "#include <windows.h>", "#include <csignal>",
    "auto n = ::read(0, to, 1);", "int id = fork();", "pthread_setname_np(self, name);", "std::system(command);",
    "int file = open(name, O_RDONLY);"])
def test_only_the_platform_may_use_the_system(tmp_path, line):
    assert check(tmp_path, {"platform/posix/a.cpp": line, "live/rtaudio/a.cpp": line}) == ""
    assert "mixer/a.cpp:2: " in check(tmp_path, {"mixer/a.cpp": "// One.\n" + line})


def test_comments_literals_and_members_are_no_calls(tmp_path):
    code = '// fork()\nf("fork()", R"(" fork())", \'"\', 1\'000); a.kill(); B::stat();'
    assert check(tmp_path, {"a.cpp": code}) == ""


@pytest.mark.parametrize("other", [
    "struct Span {};", "class Span final : public Base {};", "enum class Span : int {};",
    "void f() { g('{'); }\nnamespace { template <class T> struct Span {}; }"])
def test_two_types_may_not_share_a_name(tmp_path, other):
    files = {"a.h": "namespace a { struct Span {}; }", "b.h": "namespace a::b {" + other + "}"}
    assert "has a type called Span too" in check(tmp_path, files)


def test_nested_types_and_declarations_may(tmp_path):
    assert check(tmp_path, {"a.h": "struct Span {};", "b.h": "struct Span; struct B { struct Span {}; };",
                            "c.h": "struct Span::Part {};"}) == ""


def test_a_wrong_folder_fails(tmp_path):
    assert "holds no C++" in check(tmp_path)
