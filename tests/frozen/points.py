points = [None] * 101


class Point:
    def __init__(self, x):
        self.x = x
        self.y = 2
        self.z = 3


def fill(count):
    for index in range(count):
        points[index] = Point(index)
