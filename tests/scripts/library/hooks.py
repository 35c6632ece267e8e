# What a program can change about the runtime, and what the runtime asks of a program's objects.
import copy
import math
import operator
import sys

for names in {"__builtins__": {}}, {"__builtins__": {"len": max}}, {"__builtins__": math}:
    try:
        print(eval("len([4, 5])", names))
    except NameError as error:
        print(error)
exec(compile("assert False; print('dropped')", "text", "exec", optimize=1))
print(vars(math)["pi"], operator.__lt__(1, 2))

sys.set_int_max_str_digits(0)
print(len(str(10 ** 4400)))
sys.set_int_max_str_digits(640)
try:
    str(10 ** 640)
except ValueError as error:
    print(error)


class Unnamed:
    def __set_name__(self, owner, name):
        raise KeyError(name)


try:
    class Owner:
        field = Unnamed()
except RuntimeError as error:
    print(error, repr(error.__cause__))


class Secretive:
    def __getstate__(self):
        return {name: value for name, value in super().__getstate__().items() if name != "key"}


original = Secretive()
original.key, original.name = 1, 2
print(vars(copy.copy(original)), original.__reduce_ex__(4)[1:3])
