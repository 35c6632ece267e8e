def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__)


x = 10
print(eval("x + 1"), eval(" x\n"), eval("x", {"x": 1}), eval("x + y", {"x": 1}, {"y": 2}))
print(eval(b"1, 2"), eval("[x * n for n in range(3)]"), exec("y = x * 2"), globals()["y"])

space = {}
exec("import math\ndef f(n):\n    return n * k\nk = 3\nclass C:\n    v = k", space)
print(space["f"](2), space["C"].v, [name for name in space if name[0] != "_"])
space["k"] = 5
exec("def g():\n    global k\n    k += 1\n    return f(1)", space)
print(space["g"](), space["k"], space["f"].__globals__ is space)
del space["k"]
attempt(space["f"], 1)

outer, inner = {"a": 1}, {}
exec("b = a + 1\nglobal c\nc = 3\ndef f():\n    return b", outer, inner)
print(sorted(inner), outer["c"], "b" in outer)
attempt(inner["f"])


def function(a):
    b = 2
    exec("b = 5")
    return eval("a + b"), b


print(function(1))


class Names:
    def __getitem__(self, name):
        if name == "len":
            raise KeyError(name)
        return name


print(eval("hello + str_ * len(ab)", {}, Names()))
code = compile("n * 2", "<text>", "eval")
print([eval(code, {"n": n}) for n in range(3)], eval(compile("z = 1", "<text>", "exec"), {}))

for source in ("1 +", "x = 1", "", "absent", 5):
    attempt(eval, source)
for source in ("return", "if 1:\nx", "break", "def f(a, a): pass", "raise KeyError", ""):
    attempt(exec, source)
attempt(eval, "1", [])
attempt(compile, "1", "<text>", "other")
try:
    compile("a = 1\nb = = 2\n", "name.py", "exec")
except SyntaxError as error:
    print(error.filename, error.lineno, error.offset, error.text.strip())
