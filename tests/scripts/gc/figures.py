import gc

gc.collect()
before = gc.mem_alloc()
block = bytearray(50000)
print("counted", gc.mem_alloc() - before >= 49000)
del block
gc.collect()
print("freed", gc.mem_alloc() - before < 2000, gc.mem_free() > 49000)


def make_cycle():
    ring = [bytearray(20000)]
    ring.append(ring)


make_cycle()
gc.collect()
print("cycle freed", gc.mem_alloc() - before < 2000)
