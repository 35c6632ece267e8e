"""`kiln new`: a small product that works, to grow a real one from."""

from __future__ import annotations

import os

from kiln_tool import files
from kiln_tool.errors import BuildError

TEMPLATE = {
    ".gitignore": "build/\n",

    "manifest.py": '''\
metadata(version="0.1.0", description="A new Kiln product.")
require("greeter")
''',

    "main.py": '''\
import sys

import greeter

for name in sys.argv[1:] or ["world"]:
    print(greeter.greet(name))
''',

    "modules/greeter/manifest.py": '''\
metadata(version="0.1.0", description="Greets people, and counts them.")
native("greeter.c")
module("greeter.py")
''',

    "modules/greeter/greeter.py": '''\
# The Python half of `greeter`. It sees what the C half defines, such as Counter.
visitors = Counter()


def greet(name):
    return f"Hello, {name}! You are visitor number {visitors.add()}."
''',

    "modules/greeter/greeter.c": '''\
// The C half of `greeter`.
#include <kiln/module.h>

typedef struct Counter {
    KilnObject base;
    int64_t total;
} Counter;

static KilnValue counter_new(KilnVm *vm, void *object, const KilnArg *args) {
    Counter *self = object;
    self->total = args[0].as_int;
    return kiln_value(self);
}

static KilnValue counter_add(KilnVm *vm, void *object, const KilnArg *args) {
    Counter *self = object;
    int64_t total;
    if (__builtin_add_overflow(self->total, args[0].as_int, &total))
        kiln_raise(vm, &kiln_overflow_error, "the counter is full");
    self->total = total;
    return kiln_int(vm, total);
}

static KILN_TYPE(counter_type, "greeter.Counter", Counter,
    .make_new = KILN_NATIVE(counter_new, KILN_INT_OR("start", 0)),
    .members = KILN_MEMBERS(
        KILN_METHOD("add", counter_add, KILN_INT_OR("step", 1)),
        KILN_FIELD("total", Counter, total)));

KILN_MODULE(greeter, .members = KILN_MEMBERS(KILN_CLASS(counter_type)));
''',
}


def create(folder: str) -> None:
    """Hidden files, such as those of a fresh repository, may be there already, and are kept."""
    if os.path.exists(folder) and (not os.path.isdir(folder) or files.entries(folder)):
        raise BuildError(f"'{folder}' already exists and is not an empty folder")
    for name, text in TEMPLATE.items():
        path = os.path.join(folder, name)
        if not os.path.exists(path):
            files.write(path, text.encode())
