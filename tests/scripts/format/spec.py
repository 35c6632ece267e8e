"""Format specs, and how format() finds __format__."""


def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Custom:
    def __init__(self, result):
        self.result = result

    def __format__(self, spec):
        return self.result


class Whole(int):
    def __format__(self, spec):
        return "whole"


for spec in ("", "s", "6", ">6", "^6", "^7", "€<6", "😀^8.2", "06", ">06", "x<06", ".0", "<<4",
             "\0>5", "=6", "+", " ", "#", "z", ",", "_s", "d", "é", "\0", ".", "ss", ",_", ",,",
             "99999999999999999999"):
    show(format, "aé€", spec)

for spec in ("€^7", "€=+7", "07", "<07", "x=#7x", ",x", "_x", ",c", "_n", "5.2fx"):
    show(format, 42, spec)
    show("{:{}}".format, -1.5, spec)

for number in (0, 9, 10, -1, -10, 999999999, 2**30 - 1, -2**30, 10**18, 2**62 - 1, -2**62, 2**62):
    print(f"{number}", "{}".format(number), "%s" % number)
print(f"{True} {None} {1.5} {Whole(1)} {[1, 'a']} {Custom('x'):anything} {'é'!a:>8}")
show(format, Custom(1))
show(format, None, "5")
show(format, 1, 2)
