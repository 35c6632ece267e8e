import gc
import time

for name in "calls control_loop crc dispatch matrix pipeline retries sentences sieve trees".split():
    gc.collect()
    start = time.monotonic_ns()
    try:
        __import__(name)
        print(f"{name:15}{(time.monotonic_ns() - start) / 1e6:10,.0f} million instructions")
    except MemoryError:
        print(f"{name:15}does not fit the board's memory")
