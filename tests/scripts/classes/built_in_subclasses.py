# __subclasses__() lists the built-in types, and then a program's own.
class Odd(ArithmeticError):
    pass


found = ArithmeticError.__subclasses__()
print(sorted(each.__name__ for each in found), found[-1] is Odd)
print(bool in int.__subclasses__(), dict in object.__subclasses__(), Odd.__subclasses__())
print(OSError in Exception.__subclasses__(), Exception.__subclasses__().count(OSError))
