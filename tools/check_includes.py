"""Fails on an include that no direct dependency provides.

GCC lets a file include whatever its dependencies' dependencies have, which would get round the
visibility that holds the layers. Standard input is the XML of a Bazel query for all C++ rules.
"""

import re
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The first match wins. Libraries of headers alone need no target.
LIBRARIES = {
    "absl/log/": {"absl_log"},
    "absl/": {"absl"},
    "benchmark/": {"benchmark"},
    "boost/asio/ssl": {"ssl"},
    "cbor.h": {"cbor"},
    "crc32c/": {"crc32c"},
    "curl/": {"curl"},
    "gmock/": {"gtest", "gtest_main"},
    "google/protobuf/": {"protobuf"},
    "grpc": {"grpc"},
    "gtest/": {"gtest", "gtest_main"},
    "iconv.h": {"iconv"},
    "libpq": {"libpq"},
    "openssl/ssl.h": {"ssl"},
    "openssl/": {"crypto", "ssl"},
    "p11-kit/": {"p11_kit", "pkcs11_headers"},
    "prometheus/": {"prometheus"},
    "sodium": {"sodium"},
    "zlib.h": {"zlib"},
}


@dataclass
class Rule:
    label: str
    headers: set[str]  # As they are included.
    files: set[str]
    deps: set[str]


def path_of(label: str) -> str:
    return label.removeprefix("//").replace(":", "/")


def read_rule(element: ET.Element) -> Rule:
    def values(*attributes: str) -> set[str]:
        items = (item for name in attributes for item in element.findall(f"list[@name='{name}']/*"))
        return {item.attrib["value"] for item in items}

    label = element.attrib["name"]
    headers = {path_of(header) for header in values("hdrs", "textual_hdrs")}
    files = headers | {path_of(source) for source in values("srcs")}
    if "." in values("includes"):
        headers |= {header.partition("/")[2] for header in headers}
    deps = {dep.replace("@@", "@") for dep in values("deps", "implementation_deps")}
    return Rule(label, headers, files, deps)


def providers_of(header: str, rules: list[Rule]) -> set[str] | None:
    """The targets that have `header`, or None if it needs none."""
    ours = {rule.label for rule in rules if header in rule.headers}
    if ours or Path(header).exists():
        return ours
    for start, names in LIBRARIES.items():
        if header.startswith(start):
            return {f"@deps//:{name}" for name in names}
    return None


def problems_in(rules: list[Rule]) -> Iterator[str]:
    sources = set()
    for rule in rules:
        for file in sorted(file for file in rule.files if Path(file).exists()):
            sources.add(Path(file))
            for header in re.findall(r'(?m)^#include ["<](.*)[">]', Path(file).read_text()):
                providers = None if header in rule.files else providers_of(header, rules)
                if providers is not None and providers.isdisjoint(rule.deps):
                    advice = " or ".join(sorted(providers)) or "a target that has it in hdrs"
                    yield f"{file} includes {header}, so {rule.label} must depend on {advice}."
    if not sources:
        yield "The query gave no source file."


def main() -> None:
    rules = [read_rule(element) for element in ET.parse(sys.stdin.buffer).iterfind("rule")]
    if problems := list(problems_in(rules)):
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
