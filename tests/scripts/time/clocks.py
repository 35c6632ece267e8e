# Not on a board: it needs the date.
import time

print(time.time() > 1.6e9, abs(time.time_ns() / 1e9 - time.time()) < 5)
for clock, unit in ((time.monotonic, 1), (time.perf_counter, 1), (time.monotonic_ns, 10**9),
                    (time.perf_counter_ns, 10**9)):
    start = clock()
    time.sleep(0.01)
    print(type(start).__name__, 0.0099 <= (clock() - start) / unit < 30)

print(time.sleep(0))
for bad in (-1, float("nan"), 1e300, "1", None):
    try:
        time.sleep(bad)
    except Exception as error:
        print(type(error).__name__)
