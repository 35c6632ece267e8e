def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


class Pair:
    __slots__ = ("left", "right", "__private")

    def hide(self):
        self.__private = 1
        return self.__private


class Triple(Pair):
    __slots__ = "third"


class Open(Pair):
    pass


class Mixed:
    __slots__ = ["fixed", "__dict__"]


class Empty:
    __slots__ = ()


pair = Triple()
attempt(lambda: pair.left)
pair.left, pair.right, pair.third = 1, None, 3
print(pair.left, pair.right, pair.third, pair.hide(), hasattr(pair, "__dict__"), Pair.__slots__)
attempt(setattr, pair, "other", 1)
attempt(delattr, pair, "left")
attempt(delattr, pair, "left")
Pair.left.__set__(pair, 8)
print(Pair.left.__get__(pair), "left" in dir(pair))
attempt(Triple.third.__get__, Pair())
attempt(Pair.left.__set__, 1, 1)

loose, mixed = Open(), Mixed()
loose.left = loose.other = mixed.fixed = mixed.other = 1
print(vars(loose), vars(mixed), loose.left, mixed.fixed)

attempt(type, "Clash", (), {"__slots__": ("x",), "x": 1})
attempt(type, "Number", (), {"__slots__": (1,)})
attempt(type, "Fine", (Empty, Pair), {})


class Tagged(list):
    __slots__ = ("tag",)


tagged = Tagged([1])
tagged.tag = "t"
tagged.extend(range(5))
print(tagged, tagged.tag)
