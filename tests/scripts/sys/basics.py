import sys

print(type(sys.argv), type(sys.argv[0]), type(sys.path), sys.modules["sys"] is sys)
print(sys.maxsize in (2**31 - 1, 2**63 - 1), sys.byteorder, sys.platform.islower(), sys.maxunicode)
print(sys.version[:5], sys.hexversion >> 16, type(sys.implementation.name))

info = sys.version_info
print(info.major, info.minor, info.releaselevel, info[:2], info[0], len(info), list(info)[:2])
print(info >= (3, 8), info < (3, 12), (3, 11) <= info, info == info, info == tuple(info), info != 3)
print(repr(info).startswith("sys.version_info(major=3, minor=11, "))

sys.argv = ["a", "b"]
sys.argv.append("c")
sys.path = ["here"]
print(sys.argv, sys.path)
sys.note = "added"
print(sys.note)
print(sys.intern("a b" + str(1)) is sys.intern("a " + "b%d" % 1))

limit = sys.getrecursionlimit()
sys.setrecursionlimit(limit + 5)
print(sys.getrecursionlimit() - limit)
for bad in (0, -1, 2**40, "9"):
    try:
        sys.setrecursionlimit(bad)
    except Exception as error:
        print(type(error).__name__)
