"""Calls with keywords, defaults and stars, through a decorator and to a base class."""


def counted(function):
    def wrapper(*args, **keywords):
        wrapper_calls[0] += 1
        return function(*args, **keywords)
    return wrapper


wrapper_calls = [0]


def clamp(value, low=0, high=255):
    return low if value < low else high if value > high else value


@counted
def mix(red, green, blue=0, *, gain=1):
    return clamp(red * gain, high=200) + clamp(green, low=10, high=90) + clamp(blue)


class Shape:
    def __init__(self, name, visible=True):
        self.name = name
        self.visible = visible


class Box(Shape):
    def __init__(self, width, height=1, **rest):
        super().__init__(**rest)
        self.width = width
        self.height = height

    def area(self, scale=1):
        return self.width * self.height * scale if self.visible else 0


def main():
    total = 0
    for n in range(100000):
        total += mix(n % 300, green=n % 100, gain=2)
        total += Box(n % 9, height=3, name="box").area(scale=2)
    print(total, wrapper_calls)


main()
