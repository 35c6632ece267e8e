class Seeded:
    """A generator that needs no module, so that a fault in `random` cannot hide another."""

    def __init__(self, seed):
        self.state = seed

    def below(self, limit):
        self.state = self.state * 16807 % 0x7FFFFFFF
        return (self.state >> 4) % limit

    def bits(self, count):
        number = 0
        for _ in range(0, count, 16):
            number = number << 16 | self.below(1 << 16)
        return number >> -count % 16

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def rounds(self, argv, usual):
        return int(argv[1]) if len(argv) > 1 else usual
