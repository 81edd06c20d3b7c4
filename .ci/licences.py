#!/usr/bin/env python3
"""Writes assets/licences/ from Cargo.lock and the crates' own licence files. With --check, only compares."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Package = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
DESKTOPS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
PRODUCTS = {
    "command.txt": [f"--target={target}" for target in DESKTOPS],
    "web.txt": ["--target=wasm32-unknown-unknown", "--no-default-features", "--features=window"],
}
# The licences that a crate may have, in the order they are chosen where it offers several, with words that
# only their texts hold. A crate with any other stops this script, so that someone looks at it.
LICENCES = {
    "MIT": "permission is hereby granted, free of charge, to any person obtaining a copy of this software",
    "Apache-2.0": "terms and conditions for use, reproduction, and distribution",
    "Zlib": "altered source versions must be plainly marked",
    "BSD-3-Clause": "endorse or promote products",
    "BSD-2-Clause": "redistributions in binary form must reproduce",
    "ISC": "distribute this software for any purpose with or without fee",
    "BSL-1.0": "boost software license",
    "CC0-1.0": "cc0 1.0 universal",
    "MPL-2.0": "mozilla public license version 2.0",
    "Unicode-3.0": "unicode license v3",
    "OFL-1.1": "sil open font license",
    "Ubuntu-font-1.0": "ubuntu font licence",
}
HEADING = """\
wireplay, and the software and fonts in it, are under the licences below. A game has its own author's terms.
The source of each crate is in Rust's package registry under the name and version given, and is used unchanged.
Rust's standard library is under the MIT licence, copyright The Rust Project Contributors.
The pixel font, X11's misc-fixed, is in the public domain.
"""


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_crates(flags: list[str]) -> list[str]:
    """Macros and build scripts leave none of their own code in a program."""
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *flags)
    return sorted({f"{name} {version}" for name, version in re.findall(r"^(\S+) v(\S+)", tree, re.M) if name != "wireplay"})


def chosen_licences(package: Package) -> list[str]:
    chosen = []
    for part in package["license"].split(" AND "):
        offered = re.split(r" OR |\s*/\s*", part.strip("()"))
        known = [licence for licence in LICENCES if licence in offered]
        if not known:
            sys.exit(f"{package['name']} is under {part}, which this script does not know")
        chosen.append(known[0])
    return chosen


def read(path: Path) -> str:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def words(text: str) -> str:
    return " ".join(text.lower().split())


def legal_texts(package: Package) -> dict[str, str]:
    folder = Path(package["manifest_path"]).parent
    named = [path for path in folder.iterdir() if re.match("licen[cs]e|copying|copyright|notice|patents", path.name.lower())]
    files = [file for path in named for file in [path, *path.rglob("*")] if file.is_file()]
    return {str(file.relative_to(folder)): read(file) for file in sorted([*files, *folder.glob("fonts/*.txt")])}


def notices(package: Package, spares: dict[str, str]) -> list[str]:
    texts = legal_texts(package)
    found = [text for name, text in texts.items() if re.match("notice|patents|fonts", name.lower())]
    for licence in chosen_licences(package):
        own = [text for text in texts.values() if LICENCES[licence] in words(text)]
        if own:
            found += own
        elif licence == "MIT":
            # Some crates are published without their licence file.
            authors = ", ".join(re.sub(r"\s*<.*>", "", author) for author in package["authors"])
            found.append(f"Copyright (c) {authors or 'the authors'}\n\n{spares[licence]}")
        else:
            found.append(spares[licence])
    return found


def spare_texts(packages: dict[str, Package]) -> dict[str, str]:
    """The texts that name no owner."""
    mit = read(ROOT / "LICENSE-MIT")
    spares = {"MIT": mit[mit.index("Permission is") :], "Apache-2.0": read(ROOT / "LICENSE-APACHE")}
    for _, package in sorted(packages.items()):
        for text in legal_texts(package).values():
            for licence in ["MPL-2.0", "CC0-1.0", "BSL-1.0"]:
                if LICENCES[licence] in words(text):
                    spares.setdefault(licence, text)
    return spares


def document(crates: list[str], packages: dict[str, Package], spares: dict[str, str]) -> str:
    own = [("wireplay (MIT OR Apache-2.0)", "LICENSE-MIT"), ("The font Inter", "assets/fonts/OFL.txt")]
    entries = [(owner, read(ROOT / path)) for owner, path in own]
    for crate in crates:
        owner = f"{crate} ({packages[crate]['license']})" + (", with gl.js" if crate.startswith("miniquad ") else "")
        entries += [(owner, text) for text in notices(packages[crate], spares)]
    sections: dict[str, tuple[dict[str, None], str]] = {}
    for owner, text in entries:
        sections.setdefault(words(text), ({}, text))[0][owner] = None
    rule = "=" * 80
    return HEADING + "".join("\n".join(["", rule, *owners, rule, "", text, ""]) for owners, text in sections.values())


def main() -> None:
    targets = [f"--filter-platform={target}" for target in [*DESKTOPS, "wasm32-unknown-unknown"]]
    metadata = json.loads(cargo("metadata", "--format-version=1", *targets))
    packages = {f"{package['name']} {package['version']}": package for package in metadata["packages"]}
    spares = spare_texts(packages)
    for name, flags in PRODUCTS.items():
        path, text = ROOT / "assets/licences" / name, document(linked_crates(flags), packages, spares)
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"assets/licences/{name} does not match Cargo.lock; run .ci/licences.py")


if __name__ == "__main__":
    main()
