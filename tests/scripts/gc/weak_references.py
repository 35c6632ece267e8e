"""Weak references and containers."""

import gc
import weakref


class Thing:
    def method(self):
        return "called"


def watch():
    thing = Thing()
    reference = weakref.ref(thing, lambda dead: log.append("callback"))
    values["key"] = thing
    keys[thing] = "value"
    items.add(thing)
    proxy, method = weakref.proxy(thing), weakref.WeakMethod(thing.method)
    weakref.finalize(thing, log.append, "finalized")
    gc.collect()
    print(reference() is thing, proxy.method(), method()(), len(values), list(keys.values()))
    return reference, proxy, method


log, items = [], weakref.WeakSet()
values, keys = weakref.WeakValueDictionary(), weakref.WeakKeyDictionary()
reference, proxy, method = watch()
gc.collect()
print(reference(), method(), len(values), len(keys), len(items), sorted(log))
for attempt in lambda: proxy.method, lambda: weakref.ref([]), lambda: hash(reference):
    try:
        attempt()
    except (ReferenceError, TypeError) as error:
        print(error)


def collect():
    gc.collect()


def dies_at(depth):
    if depth:
        return dies_at(depth - 1)
    thing = Thing()
    watched = weakref.ref(thing)
    thing = None
    collect()
    return watched() is None


print("survivors", [depth for depth in range(140) if not dies_at(depth)])
weakref.finalize(items, print, "at exit")
