"""The Python half of `greeter`. It runs in the namespace that greeter.c has filled."""

TYPE_CHECKING = False
if TYPE_CHECKING:  # for type checkers alone: see `kiln stubs`
    from greeter_c import Counter

visitors = Counter()


def greet(name: str) -> str:
    return f"Hello, {name}! You are visitor number {visitors.add()}."
