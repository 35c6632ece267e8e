def inner():
    raise ValueError


def middle():
    try:
        inner()
    finally:
        pass


def generate():
    yield middle()


def lines(error):
    trace, found = error.__traceback__, []
    while trace:
        found.append(trace.tb_lineno)
        trace = trace.tb_next
    return found


try:
    list(generate())
except ValueError as error:
    saved = error
print(lines(saved))

try:
    raise saved
except ValueError as error:
    print(lines(error))

try:
    try:
        raise saved.with_traceback(None)
    except ValueError:
        raise
except ValueError as error:
    print(lines(error))

try:
    total = (1 +
             len([
                 1 // 0]))
except ZeroDivisionError as error:
    print(lines(error))
