"""The stub of a Python file: its imports and definitions, without the code.

The build has compiled the file already, so this reads only as much syntax as it needs.
"""

from __future__ import annotations

import re

STRINGS = "|".join(rf"{quote}(?:\\[\s\S]|[^\\])*?{quote}" for quote in ('"{3}', "'{3}", '"', "'"))
TOKEN = re.compile(r"#.*|\\\n|\n[ \t\f]*|[rRbBuUfF]{0,2}(?:" + STRINGS
                   + r")|\w+|[ \t\f]+|->|[-+*/%&|^@!=<>:]=|.")
COMPOUND = "def class if elif else try except finally with for while async".split()
LITERAL = re.compile(r"""-?\d[\w.]*|True|False|[rRbB]{0,2}("[^"\n]{0,60}"|'[^'\n]{0,60}')""")
ALIAS = re.compile(r"(typing\.)?(TypeVar|ParamSpec|NewType)\(.*"
                   r"|(typing\.)?(list|dict|set|tuple|Callable|Union|Optional|Literal)\[.*\]")


class Statement:
    """Each piece is a token, or a pair of brackets with all that is in it."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.body: list[Statement] = []

    def words(self) -> list[str]:
        return [piece for piece in self.pieces if piece != " "]

    def all_inside(self) -> list[Statement]:
        """Those of its own scope, at any depth of `if`, `try` and the like."""
        found = []
        for each in self.body:
            found += [each] + ([] if each.defines() else each.all_inside())
        return found

    def defines(self) -> str:
        words = [word for word in self.words()[:3] if word != "async"]
        return words[1] if words[0] in ("def", "class") else ""


def pieces_of(text: str) -> list[str]:
    """With each run of spaces as one. A line's end keeps the next line's indentation."""
    levels: list[list[str]] = [[]]
    for token in TOKEN.findall(text):
        pieces = levels[-1]
        if token in "([{":
            levels.append([token])
        elif token in ")]}":
            inner = "".join(levels.pop())
            levels[-1].append(inner[0] + inner[1:].strip() + token)
        elif token[0] == "\n" and len(levels) == 1:
            pieces.append(token)
        elif not token.strip("\\ \t\f\n") and pieces[-1:] != [" "]:
            pieces.append(" ")
        elif token.strip("\\ \t\f\n") and token[0] != "#":
            pieces.append(token)
    return levels[0]


def parse(text: str) -> Statement:
    blocks = [(-1, Statement())]
    current, indent = Statement(), 0
    for piece in pieces_of("\n" + text + "\n"):
        words = current.words()
        opens = piece == ":" and words[0] in COMPOUND and words.count("lambda") <= words.count(":")
        if piece[0] != "\n" and piece != ";" and not opens:
            current.pieces.append(piece)
            continue
        if words:
            while blocks[-1][0] >= indent:
                blocks.pop()
            blocks[-1][1].body.append(current)
            blocks.append((indent, current))
        current = Statement()
        indent = len(piece[1:].expandtabs()) if piece[0] == "\n" else indent + opens
    return blocks[0][1]


def split(pieces: list[str], separator: str) -> list[str]:
    """A lambda's commas and equals signs separate nothing."""
    parts, lambdas = [""], 0
    for piece in pieces:
        lambdas += (piece == "lambda") - (piece == ":" and lambdas > 0)
        if piece == separator and not lambdas:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def parameters_of(function: Statement) -> list[tuple[str, str, bool]]:
    """The name, the annotation and whether there is a default."""
    inside = next(piece for piece in function.pieces if piece[0] == "(")[1:-1]
    found = []
    for parameter in filter(None, split(pieces_of(inside), ",")):
        head, *default = split(pieces_of(parameter), "=")
        name, _, annotation = head.partition(":")
        found.append((name.strip(), annotation.strip(), bool(default)))
    return found


class Writer:
    def __init__(self, is_package: bool, classes: list[str]) -> None:
        self._is_package = is_package
        self._classes = classes

    def _variable(self, name: str, annotation: str, value: str) -> str:
        if annotation.endswith(("Final", "TypeAlias")):
            return f"{name}: {annotation} = {value}"
        if annotation:
            return f"{name}: {annotation}" + " = ..." * bool(value)
        if LITERAL.fullmatch(value) or ALIAS.fullmatch(value) or name == "__all__":
            return f"{name} = {value}"
        called, *rest = pieces_of(value) or [""]
        made = called in self._classes and len(rest) == 1 and rest[0][0] == "("
        return f"{name}: {called if made else '_Any'}"

    def _assignments(self, statement: Statement) -> list[tuple[str, str, str]]:
        """Each target, with its annotation and its value."""
        *targets, value = split(statement.pieces, "=")
        if not targets:
            targets, value = [value] * (":" in statement.pieces), ""
        found = []
        for target in targets:
            names, _, annotation = target.partition(":")
            several = names.strip("()[] ").split(",")
            found += [(name.strip("*()[] "), annotation.strip(), value if len(several) == 1 else "")
                      for name in several]
        return [each for each in found if each[0].replace(".", "").isidentifier()]

    def _attributes(self, method: Statement) -> dict[str, str]:
        """Those that it assigns to its instance."""
        parameters = parameters_of(method)
        known = {name: annotation for name, annotation, _ in parameters}
        found: dict[str, str] = {}
        for statement in method.all_inside() if parameters else []:
            for target, annotation, value in self._assignments(statement):
                owner, _, name = target.rpartition(".")
                stated = annotation or known.get(value, "")
                if owner == parameters[0][0]:
                    found.setdefault(name, self._variable(name, stated, "" if stated else value))
        return found

    def _function(self, function: Statement) -> str:
        parameters = [name + (f": {annotation}" if annotation else "")
                      + (" = ..." if annotation else "=...") * has_default
                      for name, annotation, has_default in parameters_of(function)]
        code = [each.words() for each in function.all_inside()]
        yields = any(re.search(r"\byield\b", word) for words in code for word in words)
        gives = yields or any(words[0] == "return" and words[1:] for words in code)
        result = (split(function.pieces, "->") + ["_Any" if gives else "None"])[1]
        # In a stub, an `async def` is a coroutine, even if its code yields.
        prefix = "async " * (function.words()[0] == "async" and not yields)
        return f"{prefix}def {function.defines()}({', '.join(parameters)}) -> {result}: ..."

    def _import(self, statement: Statement) -> str:
        """A stub hands on only what it imports under a name, as a package is wont to."""
        line = "".join(statement.pieces).strip()
        source, _, names = line.partition(" import ")
        if not (self._is_package and line.startswith("from") and names != "*"):
            return line
        listed = filter(None, split(pieces_of(names.strip("()")), ","))
        return f"{source} import " + ", ".join(
            name if " as " in name else f"{name} as {name}" for name in listed)

    def scope(self, owner: Statement) -> list[str]:
        lines: list[str] = []
        decorators: list[str] = []
        bound = {"TYPE_CHECKING"}
        attributes: dict[str, str] = {}
        for statement in owner.all_inside():
            words, name = statement.words(), statement.defines()
            text = "".join(statement.pieces).strip()
            if words[0] == "@":
                decorators.append(text)
            elif name:
                # Only a property's parts and overloads define a name more than once.
                if name not in bound or any(name + "." in each or "overload" in each
                                            for each in decorators):
                    lines += self._definition(statement, decorators)
                    bound.add(name)
                if owner.pieces and words[0] != "class" and "@staticmethod" not in decorators:
                    attributes = self._attributes(statement) | attributes
                decorators = []
            elif words[0] in ("import", "from"):
                lines += [self._import(statement)] * (words[1] != "__future__")
                bound.update(re.findall(r"(\w+) *(?:,|\)|$)", text))
            elif words[0] not in COMPOUND:
                for target, annotation, value in self._assignments(statement):
                    if target not in bound and "." not in target:
                        lines.append(self._variable(target, annotation, value))
                        bound.add(target)
        return [line for name, line in attributes.items() if name not in bound] + lines

    def _definition(self, statement: Statement, decorators: list[str]) -> list[str]:
        if statement.words()[0] != "class":
            return decorators + [self._function(statement)]
        self._classes.append(statement.defines())
        body = ["    " + line for line in self.scope(statement) or ["..."] if line]
        return ["", *decorators, "".join(statement.pieces).strip() + ":", *body, ""]


def stub(source: bytes, is_package: bool, classes: list[str]) -> str:
    """`classes` are those that the C half has put in its namespace."""
    text = source.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
    body = "\n".join(Writer(is_package, list(classes)).scope(parse(text))).replace("\n\n\n", "\n\n")
    return "from typing import Any as _Any\n" * ("_Any" in body) + body.strip("\n") + "\n"
