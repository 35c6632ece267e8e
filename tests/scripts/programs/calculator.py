"""A tokenizer, a precedence-climbing parser and a tree of node classes that register themselves."""


class ParseError(ValueError):
    def __init__(self, message, column):
        super().__init__(f"{message} at column {column}")
        self.column = column


def tokens(text):
    position = 0
    while position < len(text):
        start, first = position, text[position]
        position += 1
        if first.isspace():
            continue
        if first.isalnum():
            while position < len(text) and (text[position].isalnum() or text[position] == "."):
                position += 1
        yield text[start:position], start
    yield "", position


class Node:
    operators = {}

    def __init_subclass__(cls, symbol=None, power=0, right=False):
        cls.symbol, cls.power, cls.right = symbol, power, right
        if symbol:
            Node.operators[symbol] = cls

    def __init__(self, *children):
        self.children = children

    def __str__(self):
        return "(" + f" {self.symbol} ".join(map(str, self.children)) + ")"

    def __call__(self, **names):
        return self.apply(*(child(**names) for child in self.children))


class Leaf(Node):
    def __str__(self):
        return self.children[0]

    def __call__(self, **names):
        text, = self.children
        for convert in (int, float, names.__getitem__):
            try:
                return convert(text)
            except ValueError:
                continue


for symbol, power in {"+": 1, "-": 1, "*": 2, "/": 2, "%": 2, "^": 3}.items():
    function = eval("lambda a, b: a %s b" % symbol.replace("^", "**"))
    type("Operator", (Node,), {"apply": staticmethod(function)}, symbol=symbol, power=power,
         right=symbol == "^")


class Parser:
    def __init__(self, text):
        self.stream = tokens(text)
        self.token = None
        self.advance()

    def advance(self):
        taken, (self.token, self.column) = self.token, next(self.stream, ("", -1))
        return taken

    def expect(self, token):
        if self.token != token:
            raise ParseError(f"expected {token or 'the end'!r}, not {self.token!r}", self.column)
        self.advance()

    def atom(self):
        if self.token[:1].isalnum():
            return Leaf(self.advance())
        self.expect("(")
        try:
            return self.expression()
        finally:
            self.expect(")")

    def expression(self, weakest=1):
        left = self.atom()
        while (kind := Node.operators.get(self.token)) and kind.power >= weakest:
            self.advance()
            left = kind(left, self.expression(kind.power + (not kind.right)))
        return left


for line in ("1 + 2 * 3 - 4", "2 ^ 3 ^ 4", "(x + 1.5) * (x - y) / 8", "7 % (y - 2)", "z", "1 +",
             "(1 2)", "3 $ 4"):
    try:
        parser = Parser(line)
        tree = parser.expression()
        parser.expect("")
        print(f"{tree!s:<32}= {tree(x=10, y=2):,}")
    except (ParseError, KeyError, ArithmeticError) as error:
        print(f"{line:<32}! {type(error).__name__}: {error}")
