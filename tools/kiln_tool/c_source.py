"""What a C file declares, as far as that can be told without the preprocessor."""

from __future__ import annotations

PHASES = ("init", "start", "stop", "final")

# The calls that give away what a file needs of an operating system.
OS_SIGNS = {"files": [b"fopen", b"opendir"], "threads": [b"pthread_create", b"thrd_create"]}


def is_word_byte(byte: bytes) -> bool:
    return byte.isalnum() or byte == b"_"


def end_of_literal(text: bytes, start: int) -> int:
    at = start + 1
    while at < len(text) and text[at] not in (text[start], ord("\n")):
        at += 2 if text[at] == ord("\\") else 1
    return at + 1


def without_comments(text: bytes) -> bytes:
    """Also empties each literal that could be mistaken for code."""
    pieces = []
    at = 0
    upcoming = {b"/*": -1, b"//": -1, b'"': -1, b"'": -1}
    while at < len(text):
        for token in upcoming:
            if upcoming[token] < at:
                found = text.find(token, at)
                upcoming[token] = found if found >= 0 else len(text)
        start = min(upcoming.values())
        pieces.append(text[at:start])
        if text.startswith(b"/", start):
            closer = b"*/" if text.startswith(b"/*", start) else b"\n"
            end = text.find(closer, start + 2)
            at = len(text) if end < 0 else end + len(closer)
            pieces.append(b" " if closer == b"*/" else closer)
        elif start < len(text):
            at = end_of_literal(text, start)
            pieces.append(b'""' if b"(" in text[start:at] else text[start:at])
        else:
            break
    return b"".join(pieces)


def first_arguments(code: bytes, macro: bytes) -> list[str]:
    """The first word inside the brackets, wherever `macro` is applied."""
    found = []
    pieces = code.split(macro)
    for before, after in zip(pieces, pieces[1:]):
        if not is_word_byte(before[-1:]) and after.lstrip().startswith(b"("):
            word = after.lstrip()[1:].split(b",", 1)[0].split(b")", 1)[0].strip().strip(b'"')
            found.append(word.decode() if word.isascii() else "")
    return found


class CSource:
    def __init__(self, text: bytes) -> None:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\\\n", b"")
        always: list[bytes] = []
        perhaps: list[bytes] = []
        depth = 0
        for line in without_comments(text.lstrip(b"\xef\xbb\xbf")).split(b"\n"):
            line = line.lstrip()
            if line.startswith(b"#"):
                directive = line[1:].lstrip()
                depth += directive.startswith(b"if") - directive.startswith(b"endif")
            else:
                (perhaps if depth else always).append(line)
        certain = b"\n".join(always)
        code = self._code = b"\n".join(always + perhaps)

        self.modules = [name for name in first_arguments(code, b"KILN_MODULE")
                        if name.isidentifier()]
        # Only these can be referred to: the others are under an #if.
        self.certain_modules = first_arguments(certain, b"KILN_MODULE")
        self.namespaces = first_arguments(code, b"KILN_NAMESPACE")
        self.has_main = bool(first_arguments(code, b"main"))
        self.os_needs = [need for need, signs in OS_SIGNS.items()
                         if any(first_arguments(certain, sign) for sign in signs)]
        if any(piece.lstrip().startswith(b"*") for piece in certain.split(b"KilnThread")[1:]):
            self.os_needs.append("threads")

    def hooks_and_depends(self, module: str) -> tuple[list[str], list[str]]:
        """What a module's descriptor names."""
        for piece in b"".join(self._code.split()).split(b"KILN_MODULE(")[1:]:
            entries = piece.partition(b");")[0]
            if entries.startswith(module.encode() + b","):
                names = entries.partition(b".depends=KILN_NAMES(")[2].partition(b")")[0]
                return ([phase for phase in PHASES if b",.%s=" % phase.encode() in entries],
                        names.decode("utf-8", "replace").split('"')[1::2])
        return [], []
