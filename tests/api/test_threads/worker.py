"""Changes whatever it can of what is in ROM, and checks that no other VM's changes show."""
import collections
import json
import re

TABLE = {"a": 1, "b": 2}


class Shape:
    sides = 0

    def describe(self, unit="mm"):
        return f"{self.sides} {unit}"


def work(number):
    TABLE[number] = work.owner = Shape.sides = json.owner = number
    Shape.describe.__defaults__ = (str(number),)
    words = re.findall(r"\w+", json.dumps({f"key{n}": n for n in range(number)}))
    counts = collections.Counter(word[:3] for word in words)
    return (list(TABLE) == ["a", "b", number] and work.owner == json.owner == number
            and Shape().describe() == f"{number} {number}" and counts["key"] == number
            and eval(f"{number} ** 40 // {number} ** 39") == number)
