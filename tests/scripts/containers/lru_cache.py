"""What an lru_cache keeps, and which calls it takes for the same."""
from functools import cache, lru_cache

for maxsize in None, 0, 1, 3:
    for typed in False, True:
        calls = []

        @lru_cache(maxsize, typed)
        def note(*args, **keywords):
            calls.append((args, keywords))

        for args in (1,), (2,), (1,), (1.0,), ((1,),), (1, 2), (1.0, 2), (), (2,), ("x", 1), (1,):
            note(*args)
        note(x=1), note(x=1.0), note(x=1, y=2), note(y=2, x=1), note(x=1)
        print(note.cache_info(), len(calls), note.cache_parameters())
note.cache_clear()
print(note.cache_info())


@cache
def paths(steps):
    return 1 if steps < 2 else paths(steps - 1) + paths(steps - 2)


print(paths(100), paths.cache_info())


@lru_cache(2)
def again(key):
    if not inside:
        inside.append(key)
        again("other"), again(key)
    return key


inside = []
print(again("first"), again("other"), again.cache_info())
try:
    again([])
except TypeError as error:
    print(error, again.cache_info())
