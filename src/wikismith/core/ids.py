"""Names made from content."""

import hashlib
from functools import cache
from pathlib import Path

import xxhash


def digest(*parts: str | bytes | int | None, length: int = 32) -> str:
    """A stable hex name for a sequence of values."""
    hasher = hashlib.sha256()
    for part in parts:
        encoded = part if isinstance(part, bytes) else str(part).encode("utf-8", "surrogatepass")
        hasher.update(b"%d:" % len(encoded))
        hasher.update(encoded)
    return hasher.hexdigest()[:length]


def make_id(prefix: str, *parts: str | int | None) -> str:
    """An id such as `c-1f0c3a9b77d2e410`, which is also a valid Obsidian block anchor."""
    return f"{prefix}-{digest(*parts, length=16)}"


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


@cache
def code_version() -> str:
    """Changes with any file of the package, so that no cache outlives the code that filled it."""
    package = Path(__file__).parents[1]
    files = sorted(path for path in package.rglob("*.*") if path.suffix != ".pyc" and path.is_file())
    return digest(*(path.read_bytes() for path in files))
