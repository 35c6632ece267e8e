import gc

print(gc.isenabled(), gc.disable(), gc.isenabled(), gc.enable(), gc.isenabled())
print(type(gc.collect()), type(gc.collect(0)))
try:
    gc.collect(3)
except ValueError as error:
    print(error)
