# flake8: noqa
x, width, name, table = 3.14159, 10, "é", {"a": 1, "}": 2, ":": 3}
print(f"", f"plain", f"{x}", f"{{{width}}}", F"{name!r} {name!s} {name!a}", f"{x:{width}.{2}f}|")
print(f"{x=}", f"{ x = }", f"{x=:.1f}", f"{name=!s}", f"{name = !r:>5}", f"{width + 1=}", f"{x:}")
print(f"{table['a']} {table['}']} {table[':']} {width != 1} {width == 1} {width <= 1} {width>1}")
print(f"{width:#x} {width:=5} {(y := 2)} {(lambda: 1)()} {1, 2} {*'ab',} { {1: 2}[1] } {'a' 'b'}")
print("a" f"{width}" "{b}" f"{{c}}", rf"\n{width}\t", f"\x41{width}\n".encode(), f"{'''a'b'''}")
print(f"{f'{width:{width}}'}", f"{name:{'*'}^{width - 5}}", f"""{
    width
    + 1
}""")
print(f"{[i for i in range(3)]} {width if x else 0} {table['a']:03}")

items = [1, 2, 3]
print(f"{items} {items.pop()} {items} {items.pop()} {items}")


class Formats:
    def __format__(self, specification):
        return "<" + specification + ">"


print(f"{Formats()} {Formats():a b:c!r} {Formats():{width}{width}}")


def not_a_docstring():
    f"text"


def suspended():
    print(f"{yield} and {yield 2}")


generator = suspended()
print(not_a_docstring.__doc__, next(generator), generator.send("a"), next(generator, "end"))
