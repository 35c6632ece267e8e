"""Declarative records: a metaclass, validating descriptors, generated code and a query layer."""


class Field:
    def __init__(self, kind, default=..., check=lambda value: True):
        self.kind, self.default, self.check = kind, default, check

    def __set_name__(self, owner, name):
        self.name, self.slot = name, "_" + name

    def __get__(self, record, owner):
        return self if record is None else getattr(record, self.slot)

    def __set__(self, record, value):
        try:
            value = self.kind(value)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{self.name} must be {self.kind.__name__}") from error
        if not self.check(value):
            raise ValueError(f"{self.name} cannot be {value!r}")
        setattr(record, self.slot, value)

    def __gt__(self, bound):
        return Query(lambda record: getattr(record, self.name) > bound)


class Query:
    def __init__(self, test):
        self.test = test

    def __and__(self, other):
        return Query(lambda record: self.test(record) and other.test(record))

    def __invert__(self):
        return Query(lambda record: not self.test(record))


class Table(type):
    def __new__(mcs, name, bases, namespace):
        own = {key: value for key, value in namespace.items() if isinstance(value, Field)}
        fields = {k: v for base in bases for k, v in base.fields.items()} | own
        parameters = [key if field.default is ... else f"{key}={field.default!r}"
                      for key, field in fields.items()]
        lines = [f"def __init__(self, {', '.join(parameters)}):"]
        lines += [f"    self.{key} = {key}" for key in fields] + ["    self.rows.append(self)"]
        exec("\n".join(lines), {}, namespace)
        namespace.update(fields=fields, rows=[], __slots__=["_" + key for key in own])
        return super().__new__(mcs, name, bases, namespace)

    def __iter__(cls):
        yield from cls.rows
        for subclass in cls.__subclasses__():
            yield from subclass

    def __getitem__(cls, query):
        return [record for record in cls if query.test(record)]


class Record(metaclass=Table):
    def __repr__(self):
        values = ", ".join(f"{key}={getattr(self, key)!r}" for key in self.fields)
        return f"{type(self).__name__}({values})"


class Part(Record):
    name = Field(str.strip, check=bool)
    price = Field(float, check=lambda price: price >= 0)
    stock = Field(int, 0)

    @property
    def worth(self):
        return self.price * self.stock


class Chip(Part):
    pins = Field(int, 8)


SHEET = """\
resistor, 0.02, 1500
 relay,3.10,12
timer,0.45,200,8
processor,11.9,31,144
,1,1
fuse,cheap
diode
"""

for number, line in enumerate(SHEET.splitlines(), 1):
    cells = line.split(",")
    try:
        (Chip if len(cells) == 4 else Part)(*cells)
    except (TypeError, ValueError) as error:
        print(f"line {number}: {error} ({type(error.__cause__).__name__})")

for part in sorted(Part, key=lambda part: (-part.worth, part.name)):
    print("{0.name:.<12}{0.stock:>6,d} x {0.price:6.2f} = {0.worth:8.2f}".format(part))
print(Part[(Part.price > 0.1) & ~(Part.stock > 100)])
print(hasattr(Chip.rows[0], "__dict__"), Chip.__slots__, round(sum(p.worth for p in Record), 2))
