print("running", __name__, __package__)
TAX = 20
_margin = 5


def with_tax(price):
    return price + price * TAX // 100
