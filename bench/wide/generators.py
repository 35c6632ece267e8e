"""Chains of generators, and a recursive walk with `yield from`."""


def readings(count):
    value = 7
    for _ in range(count):
        value = value * 31 % 1009
        yield value


def windows(values, size):
    window = []
    for value in values:
        window.append(value)
        if len(window) == size:
            yield tuple(window)
            window.pop(0)


def leaves(tree):
    if isinstance(tree, tuple):
        for branch in tree:
            yield from leaves(branch)
    else:
        yield tree


def main():
    kept = (value for value in readings(150000) if value % 5)
    means = (sum(window) // 4 for window in windows(kept, 4))
    print(sum(mean * index for index, mean in enumerate(means) if mean > 400))
    print(sum(a < b for a, b in zip(readings(100000), map(abs, range(100000)))))
    tree = 1
    for depth in range(10):
        tree = (tree, depth, tree)
    print([sum(leaves(tree)) for _ in range(40)][-1])


main()
