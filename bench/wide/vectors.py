"""Operator overloading: rays against spheres."""


class Vector:
    def __init__(self, x, y, z):
        self.x = x
        self.y = y
        self.z = z

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other):
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __matmul__(self, other):
        return self.x * other.x + self.y * other.y + self.z * other.z

    @property
    def unit(self):
        return self * (self @ self) ** -0.5


def shade(eye, ray, spheres, light):
    for centre, radius in spheres:
        offset = centre - eye
        along = offset @ ray
        gap = radius * radius - (offset @ offset - along * along)
        if gap > 0:
            normal = (eye + ray * (along - gap ** 0.5) - centre).unit
            return max(0.0, normal @ light)
    return 0.0


def main():
    eye, light = Vector(0.0, 0.0, 0.0), Vector(1.0, 1.0, -1.0).unit
    spheres = [(Vector(n - 1.5, n % 2 - 0.5, 4.0 + n), 0.9) for n in range(4)]
    total = 0.0
    for row in range(-110, 110):
        for column in range(-110, 110):
            total += shade(eye, Vector(column / 250, row / 250, 1.0).unit, spheres, light)
    print("%.3f" % total)


main()
