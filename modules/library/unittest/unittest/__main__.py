"""`kiln -m unittest NAME...`"""

from .suite import main

main(module=None)
