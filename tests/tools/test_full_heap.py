"""Finalizers run in the right order even when there is no memory to work that out in."""

import unittest

from support import Case

CHAIN = """
import gc
last = made = misplaced = finalized = 0

class Link:
    number = None

    def __del__(self):
        global last, misplaced, finalized
        if self.number is not None:
            misplaced += self.number != last - 1
            last = self.number
            finalized += 1

def fill():
    global last, made
    chain = None
    try:
        while True:
            link = Link()
            link.before, link.next, link.after = [made], [chain], [made]
            link.number = made
            chain, made = link, made + 1
    except MemoryError:
        last = made

fill()
gc.collect()
print(made > {least}, made - finalized, misplaced)
"""


class FullHeap(Case):
    def test_a_chain_that_fills_the_heap_is_finalized_from_its_head(self):
        for size, least in ("200K", 300), ("40M", 100_000):
            with self.subTest(size):
                run = self.kiln("-X", f"heapsize={size}", "-c", CHAIN.format(least=least))
                self.assertEqual((run.stdout, run.stderr), ("True 0 0\n", ""))


if __name__ == "__main__":
    unittest.main()
