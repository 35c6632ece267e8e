"""Closures: an expression is compiled to nested functions, and counters keep state."""


def compiled(node):
    if isinstance(node, int):
        return lambda names: node
    if isinstance(node, str):
        return lambda names: names[node]
    sign, left, right = node[0], compiled(node[1]), compiled(node[2])
    if sign == "+":
        return lambda names: left(names) + right(names)
    if sign == "*":
        return lambda names: left(names) * right(names)
    return lambda names: left(names) % right(names)


def averager():
    total = count = 0

    def add(value):
        nonlocal total, count
        total += value
        count += 1
        return total // count
    return add


def main():
    formula = compiled(("%", ("+", ("*", "x", "x"), ("*", 3, ("+", "y", 7))), 1009))
    last = 0
    for x in range(1500):
        add = averager()
        for value in filter(lambda value: value & 3, map(
                lambda y: formula({"x": x, "y": y}), range(100))):
            last += add(value)
    print(last)


main()
