# Not on a board: it imports the packages beside it.
# flake8: noqa: F401
import sys
import faulty

try:
    import no_such_module
except ImportError as error:
    print(type(error).__name__, error, error.name)
try:
    import faulty.absent
except ImportError as error:
    print(type(error).__name__, error, error.name)
try:
    import faulty.wrong_all.below
except ImportError as error:
    print(type(error).__name__)
try:
    from faulty import absent
except ImportError as error:
    print(type(error).__name__, str(error).startswith("cannot import name 'absent' from 'faulty'"))
try:
    from . import anything
except ImportError as error:
    print(type(error).__name__)

for _ in range(4):
    try:
        import faulty.raises
    except KeyError as error:
        print("failed", error)
    print("faulty.raises" in sys.modules, hasattr(faulty, "raises"), len(faulty.attempts))

sys.modules["blocked"] = None
try:
    import blocked
except ImportError as error:
    print(type(error).__name__)
