"""Puts the nrhost binary into the wheel.

It is built with Go for this machine, unless NRHOST_BINARY names one that is
built already, for the platform that NRHOST_PLATFORM names, such as linux/arm64.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HOST = Path(__file__).resolve().parent.parent

# The binary is static, so on Linux it needs no particular C library.
TAGS = {
    "linux/amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_13_0_x86_64",
    "darwin/arm64": "macosx_13_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def version() -> str:
    """Return the version of the release that is being built, or else of the Go source."""
    text = os.environ.get("NRHOST_VERSION") or str(re.findall(r'Version = "(.+)"', (HOST / "version.go").read_text())[0])
    return re.sub(r"-(?!(alpha|beta|rc|dev)\.?\d*$)", "+", text, count=1)  # Python knows any other suffix as a local version


def go(*arguments: str) -> str:
    if shutil.which("go") is None:
        raise RuntimeError("building nrhost needs Go; install it, or install a wheel from a release")
    return subprocess.check_output(["go", *arguments], cwd=HOST, env={**os.environ, "CGO_ENABLED": "0"}, text=True)


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        platform = os.environ.get("NRHOST_PLATFORM") or "/".join(go("env", "GOOS", "GOARCH").split())
        name = "nrhost.exe" if platform.startswith("windows/") else "nrhost"
        binary = os.environ.get("NRHOST_BINARY")
        if not binary:
            binary = str(Path(self.folder.name, name))
            go("build", "-o", binary, "./nrhost")
        build_data["force_include"].update({binary: f"nrhost/bin/{name}", str(HOST.parent / "LICENSE"): "nrhost/LICENSE"})
        build_data["pure_python"] = False
        if platform in TAGS:
            build_data["tag"] = f"py3-none-{TAGS[platform]}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
