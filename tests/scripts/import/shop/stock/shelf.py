from .. import cart
from ..prices import TAX

print("running", __name__, __package__)
worth = cart.total(100), TAX


def reach_too_far():
    try:
        from ... import anything  # noqa: F401
    except ImportError as error:
        return str(error)
