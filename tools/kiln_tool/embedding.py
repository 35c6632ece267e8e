"""Data files in a product. They become constants of the module that reads them."""

from __future__ import annotations

import os

from kiln_tool import files
from kiln_tool.errors import shown
from kiln_tool.model import Manifest

READER = "embedded"
MOST_BYTES = 64 << 20
MOST_FILES = 20_000
SECRETS = """.env .envrc .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .ssh .aws .gnupg
    .docker .kube""".split()


def reason_to_leave(path: str, top: str) -> str | None:
    """For what is found in the folder `top`, which the manifest names as a whole."""
    if not os.path.isfile(path):
        return "it is not a file, nor a link to one"
    if any(name in SECRETS or name.startswith(".env.") for name in path[len(top):].split("/")):
        return "such a file may hold secrets; to have it all the same, name it to embed()"
    return None


def with_data(reader_path: str, manifests: list[Manifest]) -> bytes:
    """The reader's source, with a statement after it that binds the files."""
    paths: dict[str, str] = {}
    size = 0
    for name, path, place in [entry for manifest in manifests for entry in manifest.data]:
        size += 0 if name in paths else os.stat(path).st_size
        if paths.setdefault(name, path) != path:
            raise place.error(f"two embedded files are named '{name}'; the other is "
                              + shown(paths[name]))
        if size > MOST_BYTES or len(paths) > MOST_FILES:
            raise place.error(f"a product can embed {MOST_BYTES >> 20} MiB in {MOST_FILES:,} files")
    entries = [f"{name!r}: {files.read(paths[name])!r}" for name in sorted(paths)]
    return files.read(reader_path) + f"_FILES = {{{', '.join(entries)}}}\n".encode()
