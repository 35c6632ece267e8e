"""A floating-point simulation with small objects: bodies under gravity."""

import math


class Body:
    def __init__(self, mass, radius):
        self.mass = mass
        self.x, self.y, self.z = radius, 0.0, radius / 50
        self.vx, self.vy, self.vz = 0.0, math.sqrt(1000 / radius) if radius else 0.0, 0.0


def advance(bodies, dt):
    for i, a in enumerate(bodies):
        for b in bodies[i + 1:]:
            dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
            pull = dt / math.sqrt(dx * dx + dy * dy + dz * dz) ** 3
            a.vx += dx * b.mass * pull
            a.vy += dy * b.mass * pull
            a.vz += dz * b.mass * pull
            b.vx -= dx * a.mass * pull
            b.vy -= dy * a.mass * pull
            b.vz -= dz * a.mass * pull
    for body in bodies:
        body.x += body.vx * dt
        body.y += body.vy * dt
        body.z += body.vz * dt


def main():
    bodies = [Body(1000.0, 0.0)] + [Body(0.1 * n, 7.0 * n) for n in range(1, 7)]
    for _ in range(12000):
        advance(bodies, 0.002)
    print(["%.4f" % body.x for body in bodies])


main()
