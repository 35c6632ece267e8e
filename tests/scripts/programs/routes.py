"""Shortest routes on a map, with a heap, a memoising decorator and a linked-list cache."""

MAP = """
S..#......
.#.#.####.
.#...#..~.
.####.#.#.
..~~~...#E
""".split()
COSTS = {".": 1, "S": 1, "E": 1, "~": 4}


class Heap:
    def __init__(self, *items):
        self.__items = sorted(items)

    def __len__(self):
        return len(self.__items)

    def push(self, item):
        items, child = self.__items, len(self)
        items.append(item)
        while child and items[child] < items[parent := (child - 1) >> 1]:
            items[child], items[parent], child = items[parent], items[child], parent

    def pop(self):
        items, parent = self.__items, 0
        items[0], items[-1] = items[-1], items[0]
        least = items.pop()
        while children := [i for i in (2 * parent + 1, 2 * parent + 2) if i < len(items)]:
            child = min(children, key=items.__getitem__)
            if items[parent] <= items[child]:
                break
            items[child], items[parent], parent = items[parent], items[child], child
        return least


def remember(limit):
    def decorate(function):
        ring, links = [], {}
        ring[:] = ring, ring, None, None
        hits = misses = 0

        def unlink(link):
            link[0][1], link[1][0] = link[1], link[0]
            return links.pop(link[2])[3]

        def cached(*key):
            nonlocal hits, misses
            if key in links:
                hits += 1
                value = unlink(links[key])
            else:
                misses += 1
                value = function(*key)
                if len(links) >= limit:
                    unlink(ring[1])
            last = ring[0]
            last[1] = ring[0] = links[key] = [last, ring, key, value]
            return value

        cached.figures = lambda: dict(hits=hits, misses=misses, size=len(links))
        return cached
    return decorate


@remember(limit=16)
def cost(row, column):
    inside = 0 <= row < len(MAP) and 0 <= column < len(MAP[0])
    return COSTS.get(MAP[row][column]) if inside else None


def search(start, goal):
    frontier, came_from = Heap((0, start, ())), {}
    while frontier:
        spent, place, previous = frontier.pop()
        if came_from.setdefault(place, previous) is not previous:
            continue
        if place == goal:
            break
        row, column = place
        for step in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if step not in came_from and (price := cost(*step)):
                frontier.push((spent + price, step, place))
    else:
        raise LookupError(goal)
    route = set()
    while place:
        route.add(place)
        place = came_from[place]
    return spent, route


places = {mark: (r, c) for r, line in enumerate(MAP) for c, mark in enumerate(line)}
spent, route = search(places["S"], places["E"])
for r, line in enumerate(MAP):
    print("".join("o" if (r, c) in route else mark for c, mark in enumerate(line)))
print(spent, len(route), cost.figures())
try:
    search(places["S"], places["#"])
except LookupError as error:
    print("no route to", error)


@remember(limit=3)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(fibonacci(120), fibonacci.figures())
