"""Replaces the members of a population of instances, and prints the longest stall in ms."""

import sys
import time


class Record:
    def __init__(self, number):
        self.items = [number, number + 1]
        self.name = "record %d" % number


def main(rounds):
    records = [Record(number) for number in range(50000)]
    longest, last, at = 0, time.ticks_us(), 0
    for number in range(rounds):
        at = (at + 7919) % 50000
        records[at] = Record(number)
        now = time.ticks_us()
        longest = max(longest, time.ticks_diff(now, last))
        last = now
    print(longest / 1000)


main(int(sys.argv[1]))
