"""Exception groups and except*."""

group = ExceptionGroup("outer", [ValueError(1), ExceptionGroup("inner", [KeyError(2), OSError(3)])])
print(group, repr(group.subgroup(KeyError)), group.subgroup(TypeError), group.message)
print(group.split(lambda error: error.args == (3,)))
print(type(BaseExceptionGroup("", [ValueError()])), type(BaseExceptionGroup("", [SystemExit()])))


def attempt(error, on_key):
    try:
        try:
            raise error
        except* KeyError as keys:
            print("keys", repr(keys))
            if on_key == "again":
                raise
            if on_key:
                raise on_key
        except* (ValueError, TypeError) as others:
            print("others", repr(others))
        else:
            print("never")
        finally:
            print("finally")
    except BaseException as left:
        print("left", repr(left))


for on_key in None, "again", RuntimeError("new"):
    attempt(group, on_key)
    attempt(KeyError("bare"), on_key)
attempt(OSError("unmatched"), None)

for arguments in ("", []), ("", [1]), (1, []), ("", [SystemExit()]):
    try:
        ExceptionGroup(*arguments)
    except (TypeError, ValueError) as error:
        print(error)
try:
    try:
        raise group
    except* ExceptionGroup:
        pass
except TypeError as error:
    print(error)
