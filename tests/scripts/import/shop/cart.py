from . import prices
from .prices import with_tax as taxed

print("running", __name__)


def total(*items):
    return sum(map(taxed, items)), prices.TAX
