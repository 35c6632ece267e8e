def add(a, b=1):
    return a + b


def fail():
    raise KeyError("missing")
