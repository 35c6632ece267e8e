"""A periodic task outlives the main program, runs during its loops, and can end it."""

import sys

import kiln

for bad in 0, -1, float("nan"):
    try:
        kiln.every(bad, print)
    except ValueError as error:
        print(error)

ticks = []
ticker = kiln.every(0.001, lambda: ticks.append([0] * 10), name="ticker")
while len(ticks) < 3:
    pass
ticker.end()
print(ticker, ticker.period, ticker.runs == len(ticks))

kiln.after(0.001, sys.exit)
try:
    while True:
        pass
except SystemExit:
    print("SystemExit reaches the code that the task interrupted")


def last():
    print("run", task.runs)
    if task.runs == 2:
        sys.exit(0)


kiln.after(1e300, print)
task = kiln.every(0.05, last)
print("main has returned")
