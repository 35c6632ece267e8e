"""Subclasses of str and bytes keep their text and their attributes apart."""


class Name(str):
    def __new__(cls, text, tag=None):
        self = super().__new__(cls, text)
        self.tag = tag
        return self


class Packet(bytes):
    pass


class Loud(str):
    def __str__(self):
        return "LOUD"

    def __radd__(self, other):
        return "radd"


for size in (0, 3, 4, 11, 12, 200):
    name = Name("é" * size, size)
    packet = Packet(size)
    packet.note = [size]
    print(len(name), name.tag, name == "é" * size, packet.note, packet == bytes(size))

name = Name("ab")
results = (str(name), name[:], name + "", "" + name, name * 1, name.strip(), name.lower(),
           name.replace("x", "y"), name.split()[0], name.center(1), "".join([name]), f"{name}",
           name.partition("b")[0], name.zfill(0), name.expandtabs(), name.__getnewargs__()[0])
print({type(result).__name__ for result in results}, sorted(set(results)))
print({"ab": 1}[name], repr(name), type(Packet.fromhex("61")).__name__, type(bytes(Packet(1))))
loud = Loud("quiet")
print(loud, f"{loud}|{loud:>6}", "%s" % loud, "-".join([loud, loud]), "a" + loud, repr(loud))
