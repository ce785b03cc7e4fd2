"""Copies the package's sources, and fills their docstrings with the comments of the C++ headers.

A line of a docstring that is `${Mesh::thickness}` becomes the comment of that declaration, and
`${ThicknessOptions::*}` those of the struct's members.
"""

import argparse
import re
import textwrap
from pathlib import Path

from cxxheaderparser.simple import ClassScope, NamespaceScope, parse_string

PLACEHOLDER = re.compile(r'^( *)(""")?\$\{([\w:*]+)\}(""")?$', re.MULTILINE)

# Sentences about what only C++ has.
CPP_ONLY = re.compile(
    r"three forms|same object|asynchronous|^Vertices are floats|^Rays are floats|is UTF-8"
)

IN_PYTHON = {
    r"kerf::miss": "-1",
    r"\bPrecision::(\w+)": r'precision="\1"',
    r"ErrorCode::out_of_memory": "MemoryError",
    r"(\w+)Options::": "",
    r"kerf::": "",
    r"::": ".",
    r"\b1 (if\b.*?),? and otherwise 0": r"true \1",
    r"^1 if\b": "True if",
    r"^true\b": "True",
    r"\b[Uu]nset\b|\bEmpty(?=, or)": "None",
    r"\ba 32-bit or 64-bit\b": "one",
    r" \(floats or doubles of width 3\)": "",
    r"\bis 1\b": "is true",
    r"`(\w+\.\w+)` is empty": r"there is no `\1`",
    r"\bdevice_bytes\(\)": "`device_bytes`",
}


def paragraphs(comment: str | None) -> list[str]:
    """A Doxygen comment, in Python's terms."""
    text = re.sub(r"^\s*///<? ?", "", comment or "", flags=re.MULTILINE)
    found = []
    for paragraph in text.split("\n\n"):
        sentences = []
        for sentence in re.split(r"(?<=\.) (?=[A-Z`])", " ".join(paragraph.split())):
            said = "" if CPP_ONLY.search(sentence) else sentence
            for pattern, replacement in IN_PYTHON.items():
                said = re.sub(pattern, replacement, said)
            sentences.append(said)
        found.append(" ".join(filter(None, sentences)))
    return list(filter(None, found))


def comments_of_class(scope: ClassScope) -> dict[str, list[str]]:
    name = scope.class_decl.typename.segments[-1].format()
    comments = {name: paragraphs(scope.class_decl.doxygen)}
    for method in scope.methods:
        key = f"{name}::{method.name.format()}"
        comments[key] = comments.get(key) or paragraphs(method.doxygen)
    members = {field.name: " ".join(paragraphs(field.doxygen)) for field in scope.fields}
    members.pop("fields", None)
    for member, text in members.items():
        comments[f"{name}::{member}"] = [f"{member}: {text}"] if text else []
    comments[f"{name}::*"] = [line for member in members for line in comments[f"{name}::{member}"]]
    return comments


def comments_of(scope: NamespaceScope) -> dict[str, list[str]]:
    comments: dict[str, list[str]] = {}
    for inner in scope.namespaces.values():
        comments |= comments_of(inner)
    for each in scope.classes:
        comments |= comments_of_class(each)
    for function in scope.functions:
        name = function.name.format()
        comments[name] = comments.get(name) or paragraphs(function.doxygen)
    return comments


def read_comments(folder: Path) -> dict[str, list[str]]:
    comments: dict[str, list[str]] = {}
    for header in [*folder.glob("*.hpp"), *folder.glob("io/*.hpp")]:
        code = re.sub(
            r"^#.*|(?<!\$)\bKERF_[A-Z_]+\b", "", header.read_text("utf-8"), flags=re.MULTILINE
        )
        comments |= comments_of(parse_string(code, filename=str(header)).namespace)
    return comments


def filled(source: Path, comments: dict[str, list[str]]) -> str:
    def fill(match: re.Match[str]) -> str:
        indent, opening, name, closing = match.groups("")
        if not comments.get(name):
            raise SystemExit(f"{source}: the headers have no comment on {name}")
        listed = re.match(r"\w+: ", comments[name][0]) is not None
        rest = indent + ("    " if listed else "")
        lines = [
            textwrap.fill(text, 96, initial_indent=indent, subsequent_indent=rest)
            for text in comments[name]
        ]
        return indent + opening + ("\n" if listed else "\n\n").join(lines).lstrip() + closing

    return PLACEHOLDER.sub(fill, source.read_text("utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("headers", "sources", "target"):
        parser.add_argument(name, type=Path)
    folders = parser.parse_args()
    comments = read_comments(folders.headers)
    folders.target.mkdir(parents=True, exist_ok=True)
    for stale in folders.target.glob("*.py"):
        stale.unlink()
    for source in folders.sources.glob("*.py"):
        (folders.target / source.name).write_text(filled(source, comments), "utf-8")


if __name__ == "__main__":
    main()
