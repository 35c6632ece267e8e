"""One pass over a command line.

Each word gets a letter: O for an option, A for an argument, and - for "--". What an action takes is
then a regular expression over those letters.
"""

from __future__ import annotations

import re

from ._actions import (ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE,
                       ArgumentError, ArgumentTypeError, name_of)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PATTERNS = {None: "-*A-*", OPTIONAL: "-*A?-*", ZERO_OR_MORE: "[A-]*", ONE_OR_MORE: "-*A[A-]*",
             REMAINDER: "[-AO]*",
             PARSER: "-*A[-AO]*", SUPPRESS: "-*"}
_EXPECTED = {None: "one argument", OPTIONAL: "at most one argument",
             ONE_OR_MORE: "at least one argument"}
NEGATIVE_NUMBER = r"-\d+$|-\d*\.\d+$"


def _pattern_of(action: Any) -> str:
    pattern = _PATTERNS.get(action.nargs) or "-*" + "A-*" * action.nargs
    return "(%s)" % (pattern.replace("-*", "").replace("-", "") if action.option_strings
                     else pattern)


def converted(parser: Any, action: Any, word: str) -> Any:
    convert = parser._registry_get("type", action.type, action.type)
    try:
        return convert(word)
    except ArgumentTypeError as error:
        raise ArgumentError(action, str(error))
    except (TypeError, ValueError):
        raise ArgumentError(
            action, f"invalid {getattr(action.type, '__name__', repr(action.type))} value: {word!r}"
        )


class Parsing:
    def __init__(self, parser: Any, words: list[str], namespace: Any) -> None:
        self.parser, self.words, self.namespace = parser, words, namespace
        self.known = parser._option_string_actions
        self.waiting = [each for each in parser._actions if not each.option_strings]
        self.seen: list[Any] = []
        self.given: list[Any] = []  # those that were seen with something other than their default
        self.extras: list[str] = []
        end = words.index("--") if "--" in words else len(words)
        self.options = {at: found
                        for at, word in enumerate(words[:end]) if (found := self.read_option(word))}
        self.letters = "".join(["-" if at == end else "O" if at in self.options else "A"
                                for at in range(len(words))])

    def read_option(self, word: str) -> Any:
        """The action, its spelling and the value that is attached; or None for an argument."""
        signs, known = self.parser.prefix_chars, self.known
        name, equals, value = word.partition("=")
        if not word or word[0] not in signs or (len(word) == 1 and word not in known):
            return None
        if word in known or name in known:
            return (known[word], word, None) if word in known else (known[name], name, value)
        if word[1] in signs:
            found = [(known[each], each, value if equals else None)
                     for each in known if each.startswith(name) and self.parser.allow_abbrev]
        else:
            found = [(known[each], each, word[2:] if each == word[:2] else None)
                     for each in known if each == word[:2] or each.startswith(word)]
        if len(found) > 1:
            self.parser.error(
                f"ambiguous option: {word} could match {', '.join([each[1] for each in found])}")
        is_number = (re.match(NEGATIVE_NUMBER, word)
                     and not any(re.match(NEGATIVE_NUMBER, each) for each in known))
        return found[0] if found else None if is_number or " " in word else (None, word, None)

    def values_of(self, action: Any, words: list[str]) -> Any:
        nargs = action.nargs
        if "--" in words and nargs not in (PARSER, REMAINDER):
            words.remove("--")
        if nargs == SUPPRESS:
            return SUPPRESS
        if not words and nargs == OPTIONAL:
            value = action.const if action.option_strings else action.default
            if not isinstance(value, str) or value is SUPPRESS:
                return value
            words = [value]
        if (
            not words
            and nargs == ZERO_OR_MORE
            and not action.option_strings
            and action.default is not None
        ):
            return action.default
        values = [converted(self.parser, action, word) for word in words]
        for value in values[:1] if nargs == PARSER else values * (nargs != REMAINDER):
            if action.choices is not None and value not in action.choices:
                raise ArgumentError(
                    action,
                    (
                        f"invalid choice: {value!r} (choose from"
                        f" {', '.join(map(repr, action.choices))})"
                    ),
                )
        return values[0] if len(values) == 1 and nargs in (None, OPTIONAL) else values

    def act(self, action: Any, words: list[str], spelling: Any = None) -> None:
        self.seen.append(action)
        values = self.values_of(action, words)
        if values is not action.default:
            for group in self.parser._mutually_exclusive_groups:
                for other in group._group_actions if action in group._group_actions else ():
                    if other is not action and other in self.given:
                        raise ArgumentError(action, f"not allowed with argument {name_of(other)}")
            self.given.append(action)
        if values is not SUPPRESS:
            action(self.parser, self.namespace, values, spelling)

    def count_for(self, action: Any, letters: str) -> int:
        match = re.match(_pattern_of(action), letters)
        if match is None:
            raise ArgumentError(
                action,
                "expected "
                + _EXPECTED.get(
                    action.nargs, f"{action.nargs} argument{'s' * (action.nargs != 1)}"
                ),
            )
        return len(match[1])

    def take_option(self, at: int) -> int:
        action, spelling, attached = self.options[at]
        if action is None:
            self.extras.append(spelling)
            return at + 1
        flags = []  # as in -xyz
        while attached is not None and self.count_for(action, "A") == 0:
            following = spelling[0] + attached[:1]
            if (
                spelling[1] in self.parser.prefix_chars
                or not attached
                or following not in self.known
            ):
                raise ArgumentError(action, f"ignored explicit argument {attached!r}")
            flags.append((action, spelling))
            action, spelling, attached = self.known[following], following, attached[1:] or None
        end = at + 1 + (self.count_for(action, self.letters[at + 1:]) if attached is None else 0)
        for flag, name in flags:
            self.act(flag, [], name)
        self.act(action, self.words[at + 1:end] if attached is None else [attached], spelling)
        return end

    def take_operands(self, at: int) -> int:
        """As many of the waiting actions as can be served from here."""
        for count in range(len(self.waiting), 0, -1):
            match = re.match("".join(map(_pattern_of, self.waiting[:count])), self.letters[at:])
            for taken in match.groups() if match else ():
                self.act(self.waiting.pop(0), self.words[at:at + len(taken)])
                at += len(taken)
            if match:
                break
        return at

    def run(self) -> list[str]:
        at = 0
        while (option := self.letters.find("O", at)) >= 0:
            after = self.take_operands(at) if at < option else at
            if after == at:
                self.extras += self.words[at:option]
            at = after if after > at else self.take_option(option)
        self.extras += self.words[self.take_operands(at):]
        self.check()
        return self.extras

    def check(self) -> None:
        unseen = [each for each in self.parser._actions if each not in self.seen]
        for action in unseen:
            if (not action.required and isinstance(action.default, str)
                    and getattr(self.namespace, action.dest, None) is action.default):
                setattr(self.namespace, action.dest, converted(self.parser, action, action.default))
        if missing := [name_of(each) for each in unseen if each.required]:
            self.parser.error("the following arguments are required: " + ", ".join(missing))
        for group in self.parser._mutually_exclusive_groups:
            if group.required and not any(each in self.given for each in group._group_actions):
                names = [name_of(each)
                         for each in group._group_actions if each.help is not SUPPRESS]
                self.parser.error(f"one of the arguments {' '.join(names)} is required")
