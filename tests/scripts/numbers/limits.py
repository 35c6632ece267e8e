# Where Kiln refuses what CPython would attempt.
def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__


huge = 10**12
print(attempt(lambda: 1 << huge), attempt(pow, 10, huge), attempt(pow, -2, huge**3))
print(attempt((1).to_bytes, huge), round(12345, -huge))
