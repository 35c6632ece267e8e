from words import Tally


def report(tally: Tally, most: int) -> None:
    for word, count in tally.commonest(most):
        print(f"{word:6}{count}")


tally = Tally()
tally.add("fire the kiln and fill the kiln and let the clay cool")
report(tally, 3)
try:
    report(tally, -1)
except ValueError as error:
    print("refused:", error)
