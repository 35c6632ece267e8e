"""A package."""
print("running", __name__, __package__)

from .prices import TAX  # noqa: E402

__all__ = ["TAX", "cart", "opened"]
opened = True
hidden = True
