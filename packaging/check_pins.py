"""Checks that on every system each library is pinned, has a wheel, and suits the libraries that need it.

pip's platform options choose another system's wheels, but pip still reads environment markers as this system's.
So the dependencies are followed here, and pip is only asked for each one's wheel.
"""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from tempfile import TemporaryDirectory

from dependencies import PROJECT, ROOT, applicable
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PYTHON = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
# For each system: sys_platform, platform_machine, and the platform tags of the oldest release that is supported.
SYSTEMS = {
    "Linux x86-64": ("linux", "x86_64", ["manylinux2014_x86_64", *(f"manylinux_2_{n}_x86_64" for n in range(5, 35))]),
    "Windows x86-64": ("win32", "AMD64", ["win_amd64"]),
    "macOS arm64": ("darwin", "arm64", ["macosx_14_0_arm64"]),
    "macOS x86-64": ("darwin", "x86_64", ["macosx_14_0_x86_64"]),
}


def read_pins() -> dict[str, str]:
    lines = (ROOT / "packaging/pins.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    return {canonicalize_name(name): version for name, version in pairs}


def markers(platform: str, machine: str) -> dict[str, str]:
    return {
        "sys_platform": platform,
        "platform_machine": machine,
        "platform_system": "Windows" if platform == "win32" else platform.title(),
        "os_name": "nt" if platform == "win32" else "posix",
    }


def ask_pip(pins: list[str], tags: list[str]) -> dict[str, list[str]]:
    """The requirements of each pin that has a wheel. pip says why for any that has none."""
    with TemporaryDirectory() as target:
        words = ["install", "--dry-run", "--quiet", "--report=-", "--no-deps", "--only-binary=:all:"]
        words += [f"--target={target}", f"--python-version={PYTHON}", *(f"--platform={tag}" for tag in tags)]
        pip = subprocess.run([sys.executable, "-m", "pip", *words, *pins], capture_output=True, encoding="utf-8")
    if pip.returncode == 0:
        wheels = [each["metadata"] for each in json.loads(pip.stdout)["install"]]
        return {canonicalize_name(wheel["name"]): wheel.get("requires_dist", []) for wheel in wheels}
    if len(pins) == 1:
        print(pip.stderr, file=sys.stderr)
        return {}
    return ask_pip(pins[::2], tags) | ask_pip(pins[1::2], tags)


def follow(wanted: Iterable[str], pins: dict[str, str], system: str, used: set[str]) -> Iterator[str]:
    """Yields each fault among these requirements and their own, and adds the names that it meets to `used`."""
    platform, machine, tags = SYSTEMS[system]
    environment = markers(platform, machine)
    waiting, seen = set(applicable(wanted, environment)), set[Requirement]()
    wheels: dict[str, list[str]] = {}
    while waiting:
        seen |= waiting
        named = [(canonicalize_name(each.name), each) for each in sorted(waiting, key=str)]
        if new := sorted({name for name, _ in named if name in pins} - wheels.keys()):
            wheels |= ask_pip([f"{name}=={pins[name]}" for name in new], tags)
        for name, requirement in named:
            used.add(name)
            if name not in pins:
                yield f"{requirement} is not pinned"
            elif pins[name] not in requirement.specifier:
                yield f"{name} {pins[name]} does not meet {requirement}"
            elif name not in wheels:
                yield f"{name} {pins[name]} has no wheel"
            for extra in ("", *requirement.extras):
                waiting.update(applicable(wheels.get(name, ()), environment | {"extra": extra}))
        waiting -= seen


def main() -> int:
    extras = [each for extra in PROJECT["optional-dependencies"].values() for each in extra]
    wanted = [each for each in (*PROJECT["dependencies"], *extras) if Requirement(each).name != PROJECT["name"]]
    pins, used, has_failed = read_pins(), set[str](), False
    for system in SYSTEMS:
        faults = sorted(set(follow(wanted, pins, system, used)))
        print(f"{system}: {'; '.join(faults) or 'ok'}", flush=True)
        has_failed |= bool(faults)
    if spare := sorted(pins.keys() - used):
        print(f"Pinned, but needed on no system: {', '.join(spare)}")
    return int(has_failed or bool(spare))


if __name__ == "__main__":
    sys.exit(main())
