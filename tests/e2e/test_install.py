"""What `cmake --install` and the Debian package give, used from another place by the manual's commands."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT
from manual import blocks, shell


@pytest.fixture(scope="module", params=["install", "package"])
def prefix(request, backburn, tmp_path_factory):
    build, work = Path(backburn.program).parent, tmp_path_factory.mktemp(request.param)
    if request.param == "install":
        shell(f"cmake --install '{build}' --prefix usr", work)
    else:
        shell(f"cpack --config '{build}/CPackConfig.cmake' -B . && dpkg-deb -x backburn_*.deb .", work)
        assert "libgdal" in shell("dpkg-deb -f backburn_*.deb Depends", work)
    return shutil.move(work / "usr", work / "moved")


@pytest.fixture(scope="module")
def use(prefix, tmp_path_factory):
    """Runs a script in a folder where the example's commands have run."""
    work, example = tmp_path_factory.mktemp("work"), prefix / "share/backburn/example"
    (work / "data").mkdir()
    (work / "data/example").symlink_to(example)
    settings = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "CMAKE_PREFIX_PATH": str(prefix),
    }
    shell(blocks(example / "README.md", "sh")[0].replace("--fires 500", "--fires 20"), work, **settings)
    return lambda script: shell(script, work, **settings)


def test_the_example_runs(use):
    assert "wide-break" in json.loads(use("cat comparison/summary.json"))["verdict"]
    assert "--screenshot" in use("backburn view --help")


def test_nothing_looks_for_the_checkout(prefix):
    for path in (*prefix.glob("bin/*"), *prefix.glob("lib/*.so")):
        assert "PATH" not in shell(f"readelf -d '{path}'", prefix)
    for path in (*prefix.glob("lib/pkgconfig/*"), *prefix.glob("lib/cmake/*/*")):
        assert str(ROOT) not in path.read_text()


@pytest.mark.parametrize("tool", ["pkg-config", "cmake"])
def test_the_c_example_burns_the_fire_of_the_command_line(use, tool):
    page, work = ROOT / "docs/library.md", Path(use("pwd").strip())
    (work / "fire.c").write_text(blocks(page, "c")[0])
    (work / "CMakeLists.txt").write_text(blocks(page, "cmake")[0])
    use(
        blocks(page, "sh")[0]
        if tool == "pkg-config"
        else "cmake -B made -G Ninja; ninja -C made; mv made/fire ."
    )
    report = json.loads(use("./fire example.gpkg -84.2282 36.346 from-c && rm fire"))
    flags = "--ignite=-84.2282,36.346 --duration 1h --wind 30km/h --wind-from 270 --json"
    assert (
        report["burned_ha"]
        == json.loads(use(f"backburn run example.gpkg {flags} --out cli"))["burned_ha"]
        > 5
    )


@pytest.mark.skipif(not shutil.which("c++"), reason="no C++ compiler")
def test_every_function_links_from_cpp(prefix, tmp_path):
    names = shell("nm -D --defined-only --format=just-symbols lib/libbackburn.so", prefix).split()
    uses = "".join(f"auto *use_{name} = {name};\n" for name in names)
    (tmp_path / "all.cpp").write_text(f"#include <backburn/backburn.h>\n{uses}int main() {{}}\n")
    shell(f"c++ -Wall -pedantic -Werror all.cpp -I'{prefix}/include' -L'{prefix}/lib' -lbackburn", tmp_path)
    assert "bb_run" in shell("nm -u --format=just-symbols a.out", tmp_path).split()


def test_the_library_exports_what_its_headers_declare(prefix):
    code = re.sub("//.*", "", "".join(path.read_text() for path in prefix.glob("include/backburn/*.h")))
    exported = shell("nm -D --defined-only --format=just-symbols lib/libbackburn.so", prefix).split()
    assert set(exported) == set(re.findall(r"\b(bb_\w+)\(", code)) and "bb_run" in exported


def test_the_man_page_has_every_flag(backburn, prefix):
    command = ["groff", "-man", "-ww", "-Kutf8", "-Tutf8", "-P-cbou", prefix / "share/man/man1/backburn.1"]
    page = subprocess.run(command, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    for name in ("import", "run", "optimize", "view"):
        section = page.stdout.split(f"BACKBURN {name.upper()}\n")[1].split("\nBACKBURN ")[0]
        assert set(re.findall(r"--[a-z-]+", backburn(name, "--help").stdout)) <= set(
            re.findall(r"--[a-z-]+", section)
        )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("opt", "optimize"), ("run x --wind-fr", "--wind-from"), ("run x --model c", "coupled cells")],
)
def test_bash_completes(prefix, typed, offered):
    script = f"""
        set +eu; . /usr/share/bash-completion/bash_completion; . share/bash-completion/completions/backburn
        COMP_LINE='backburn {typed}'; COMP_POINT=${{#COMP_LINE}}; COMP_WORDS=($COMP_LINE)
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _backburn; echo "${{COMPREPLY[@]}}"
    """
    assert shell(script, prefix).strip() == offered
