"""The format of word lists: `[section]` lines, words between white space, and lines of `# comment`."""

from pathlib import Path


def read_lists(path: Path) -> dict[str, list[str]]:
    """The words of each section. A section may be opened more than once."""
    sections: dict[str, list[str]] = {}
    words: list[str] = []
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        line = line.strip()
        if line.startswith("[") and line.endswith("]"):
            words = sections.setdefault(line[1:-1], [])
        elif not line.startswith("#"):
            words += line.split()
    return sections
