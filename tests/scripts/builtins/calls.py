def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


def every(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


def plain(a, b):
    return a, b


attempt(every, 1, d=4)
attempt(every, 1, 2, 3, 4, 5, d=6, z=7, a=8)
attempt(lambda: every(*[1], *(2,), **{"d": 1}, **{"c": 0}))
attempt(lambda: every(*range(300), d=0)[3][-1])
for args, keywords in (((), {}), ((1,), {}), ((1, 2, 3), {}), ((1,), {"a": 1}), ((1, 2), {"c": 1}),
                       ((), {"b": 1, "a": 2})):
    for function in (plain, every):
        try:
            print(function(*args, **keywords))
        except TypeError as error:
            print(error)
attempt(lambda: plain(*1))
attempt(lambda: plain(**[]))
attempt(lambda: plain(**{1: 2}))
attempt(lambda: plain(a=1, **{"a": 2}))
attempt(lambda: len())
attempt(lambda: len([], []))
attempt(lambda: len(obj=[]))
attempt(None)


def annotated(a: int, *b: str, c: "text" = 1) -> list:  # noqa: F821
    """Documented."""


def counter():
    count = 0

    def step():
        nonlocal count
        count += 1
        return count
    return step


step = counter()
print(annotated.__annotations__, annotated.__doc__, plain.__doc__, plain.__annotations__)
print(step(), step(), counter()(), step.__qualname__, step.__module__, (lambda: 0).__name__)
print(type(plain), type(len), len, len.__name__, [].append.__name__, plain.__call__(1, 2))
print(plain.__code__.co_name, plain.__code__.co_argcount, plain.__code__.co_varnames)
print([callable(x) for x in (plain, len, int, [].pop, 1, None)])
