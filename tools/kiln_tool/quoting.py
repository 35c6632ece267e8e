"""Lines of source for the tracebacks of `kiln run`. A product has no source, only files' names.

On a PC the product is given an index of the files, which src/launch/sources.c reads: were its
errors to pass through this command, they could overtake its output, and would not be a terminal's.
A board has only the one console, and that is relayed.
"""

from __future__ import annotations

import os
import re

from kiln_tool import files
from kiln_tool.product import Product

VARIABLE = "KILN_SOURCES"
# The margin is that of an exception group.
PLACE = re.compile(rb'([ |]*)  File "(.+)", line (\d+), in .+?(\r?\n)')


class Sources:
    def __init__(self, product: Product) -> None:
        self._paths = {os.fsencode(product.file_name_of(module)): module.source
                       for module in product.modules.values() if module.source}

    def index(self) -> bytes:
        """Each file's name in the product and then its path, each ended by a zero byte."""
        return b"".join([name + b"\0" + os.fsencode(os.path.abspath(path)) + b"\0"
                         for name, path in self._paths.items()])

    def quotation(self, line: bytes) -> bytes:
        """What is to follow a line of a console."""
        place = PLACE.fullmatch(line)
        if not place or place[2] not in self._paths:
            return b""
        lines = files.source_lines(files.read(self._paths[place[2]]))
        text = "".join(lines[int(place[3]) - 1:int(place[3])]).encode().strip()
        return place[1] + b"    " + text + place[4] if text else b""


def arrange(product: Product, work: str) -> None:
    """For the program that this process is about to become."""
    sources = Sources(product)
    if product.target.is_firmware:
        import _kiln_relay
        _kiln_relay.interpose(sources.quotation)
    elif not any(manifest.has_main for manifest in product.manifests):
        os.environ[VARIABLE] = os.path.join(work, "sources")
        files.write(os.environ[VARIABLE], sources.index())
