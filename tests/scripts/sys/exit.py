import sys

for args in ((), (None,), (0,), (3,), ("why",)):
    try:
        sys.exit(*args)
    except SystemExit as error:
        print(repr(error.code), error.args)

try:
    sys.exit(7)
except Exception:
    print("an Exception")
finally:
    print("tidied")
