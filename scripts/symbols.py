"""Checks the version scripts against the headers, the ABI baselines and Debian's symbols files.

Usage: symbols.py SOURCE_ROOT [--update]

With --update, the symbols files are rewritten instead of compared, provided that all else passes.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

NODE = re.compile(r"DAMAGE_(\d+\.\d+)\s*\{(.*?)\}", re.S)
COMMENT = re.compile(r"/\*.*?\*/", re.S)
DECLARATION = re.compile(r"(/\*(?:(?!\*/).)*\*/\s*)?^DMG_API\b[^;(]*?(\w+)\s*\(", re.S | re.M)


def read_version_script(path: Path) -> dict[str, list[str]]:
    """Returns the global symbols or patterns of each release, such as "0.1"."""
    nodes = NODE.findall(COMMENT.sub("", path.read_text()))
    return {
        release: body.split("local:")[0].replace("global:", "").replace(";", " ").split()
        for release, body in nodes
    }


def header_name(library: str) -> str:
    """Gives "xcb" for libdamage-xcb, "wlroots" for libdamage-wlroots-0.18, and "" for the core."""
    return [*library.split("-"), ""][1]


def package_name(library: str) -> str:
    """Debian puts a hyphen between a digit and the SONAME's number."""
    return f"{library}-0" if library[-1].isdigit() else f"{library}0"


def read_headers(root: Path, library: str, libraries: list[str]) -> dict[str, str]:
    """Returns the release that each function's comment claims. No @since means 0.1."""
    functions = {}
    backends = {header_name(name) for name in libraries}
    for header in (root / "include/damage").glob("*.h"):
        if header_name(library) == (header.stem if header.stem in backends else ""):
            for comment, name in DECLARATION.findall(header.read_text()):
                since = re.search(r"@since (\d+\.\d+)", comment)
                functions[name] = since[1] if since else "0.1"
    return functions


def read_baseline(path: Path) -> dict[str, str]:
    """Returns the release of each stored symbol. A new library has none."""
    text = path.read_text() if path.exists() else ""
    return dict(re.findall(r'<elf-symbol name="(\w+)" version="DAMAGE_([\d.]+)"', text))


def read_open_release(root: Path) -> str | None:
    """Returns the release that still takes new symbols: an X.Y.0 that is marked UNRELEASED."""
    header = (root / "include/damage/base.h").read_text()
    major, minor, patch = re.findall(r"^#define DMG_VERSION_\w+ (\d+)$", header, re.M)
    _, version, distribution = (root / "debian/changelog").read_text().split()[:3]
    if version != f"({major}.{minor}.{patch})":
        sys.exit(f"abi: debian/changelog has {version}, but base.h has {major}.{minor}.{patch}")
    return f"{major}.{minor}" if patch == "0" and distribution == "UNRELEASED;" else None


def find_errors(
    nodes: dict[str, list[str]],
    declared: dict[str, str],
    stored: dict[str, str],
    open_release: str | None,
) -> Iterator[str]:
    listed = {name: release for release, names in nodes.items() for name in names}
    for name in sorted(declared.keys() - listed.keys()):
        yield f"{name} is declared DMG_API, but is not listed"
    for name in sorted(stored.keys() - listed.keys()):
        yield f"{name} was removed from DAMAGE_{stored[name]}"
    for release, names in nodes.items():
        for name in names:
            if name not in declared:
                yield f"{name} is listed, but no public header declares it"
            elif name in stored and stored[name] != release:
                yield f"{name} was moved from DAMAGE_{stored[name]} to DAMAGE_{release}"
            elif name not in stored and release != open_release:
                yield f"{name} is new, but DAMAGE_{release} is not open for additions"
            elif declared[name] != release:
                yield f"{name} is in DAMAGE_{release}, so its comment needs @since {release}"


def format_debian_symbols(library: str, nodes: dict[str, list[str]]) -> str:
    lines = sorted(
        f" {name}@DAMAGE_{release} {release}.0\n"
        for release, names in nodes.items()
        for name in [f"DAMAGE_{release}", *names]
    )
    dev = f"{library}-dev" if header_name(library) == "wlroots" else "libdamage-dev"
    head = f"{library}.so.0 {package_name(library)} #MINVER#\n* Build-Depends-Package: {dev}\n"
    return head + "".join(lines)


def main() -> None:
    root, update = Path(sys.argv[1]), sys.argv[2:] == ["--update"]
    scripts = {f"lib{path.stem}": path for path in sorted((root / "src").rglob("*.map"))}
    open_release = read_open_release(root)
    errors = [
        f"{path.stem} has a baseline, but no version script"
        for path in (root / "abi").glob("*.abi")
        if path.stem not in scripts
    ]
    symbols_files = {}
    for library, script in scripts.items():
        nodes = read_version_script(script)
        declared = read_headers(root, library, list(scripts))
        stored = read_baseline(root / f"abi/{library}.abi")
        for error in find_errors(nodes, declared, stored, open_release):
            errors.append(f"{script.relative_to(root)}: {error}")
        path = root / f"debian/{package_name(library)}.symbols"
        symbols_files[path] = format_debian_symbols(library, nodes)
    if errors:
        sys.exit("\n".join(f"abi: {error}" for error in errors))

    for path, text in symbols_files.items():
        if update:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"abi: {path.relative_to(root)} is out of date; run ./dev abi --update")


if __name__ == "__main__":
    main()
