# Subscripted container types, and unions.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


class Mine(list[int]):
    pass


alias = dict[str, list[int]]
print(alias, alias.__origin__, alias.__args__, tuple[int, ...], tuple[()], set["x"], Mine[None])
print(frozenset[int], enumerate[str], Mine.__bases__, Mine([1]), Mine[int]().__orig_class__)
print(list[int]("ab"), alias(a=1), alias.fromkeys("a"), list[int].__name__, [*tuple[int]])
print(list[int] == list[int], list[int] != list[str], list[int] == list, {list[int]: 1}[list[int]])
print(type(alias).__name__, type(alias)(list, int) == list[int])

maybe = int | None
print(list[maybe], None | str, maybe | str | int, int | int, list[int] | Mine, maybe.__args__)
print(maybe == (None | int), maybe != int | str, hash(maybe) == hash(None | int))
print(isinstance(1, maybe), isinstance(None, maybe), isinstance("", maybe), issubclass(bool, maybe))
fails(lambda: int | 1)
fails(lambda: None | None)
fails(lambda: maybe | "str")
fails(lambda: maybe < maybe)
fails(lambda: isinstance([], list[int]))
fails(lambda: issubclass(list, list[int]))
fails(lambda: list[int][str])
fails(lambda: type(maybe)())
