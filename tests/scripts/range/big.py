# Ranges that cross, or lie beyond, the limits of machine words.
def fails(action):
    try:
        print("no error:", action())
    except Exception as error:
        print(type(error).__name__)


for bits in (30, 31, 62, 63, 64, 100):
    edge = 2**bits
    for r in (range(edge - 2, edge + 2), range(-edge + 1, -edge - 3, -1), range(-edge, edge, edge),
              range(1 - edge, edge - 1, edge - 1), range(edge - 1, -edge, -edge)):
        print(list(r), [x for x in r], list(reversed(r)), len(r), r[-1], r.index(r[1]), r[::-2])
    print(list(enumerate("abc", edge - 2)), sum([edge - 1, 1, 1]), sum([-edge, -1]))

huge = range(-10**30, 10**30, 7)
print(huge[10**25], huge[-1], huge[5:10**28:3], bool(huge), 10**29 in huge, huge.index(huge[-2]))
print(next(iter(huge)), next(reversed(huge)), huge == huge[:], hash(huge) == hash(huge[:]))
fails(lambda: len(huge))
fails(lambda: list(huge))
fails(lambda: huge[10**30])
