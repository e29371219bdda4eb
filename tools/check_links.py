"""Fails on a link to a file or a heading that is not there.

It reads the links of every Markdown file, and each mention of a page of the manual in other files.
Run it from the top of the repository.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

MENTION = re.compile(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?")


@cache
def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


@cache
def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    tokens, seen, anchors = tokens_of(page), Counter[str](), set()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children or [])
            name = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            anchors.add(f"{name}-{seen[name]}" if seen[name] else name)
            seen[name] += 1
    return anchors


def links_of(file: Path) -> Iterator[tuple[Path, str]]:
    """Each with the folder that it starts from."""
    if file.suffix != ".md":
        yield from ((Path(), link) for link in MENTION.findall(file.read_text(errors="replace")))
        return
    for part in (part for token in tokens_of(file) for part in token.children or []):
        link = str(part.attrGet("href") or part.attrGet("src") or "")
        if link and not re.match(r"[a-z]+:", link):
            yield file.parent, link


def problems_in(file: Path) -> Iterator[str]:
    for folder, link in links_of(file):
        path, _, anchor = link.partition("#")
        target = folder / path if path else file
        if not target.exists():
            yield f"{file}: there is no {link}."
        elif anchor and (target.suffix != ".md" or anchor not in anchors_of(target)):
            yield f"{file}: {link} names no heading."


def main() -> None:
    names = subprocess.check_output(["git", "ls-files"], text=True).splitlines()
    files = [Path(name) for name in names if Path(name).is_file()]
    if problems := [problem for file in files for problem in problems_in(file)]:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
