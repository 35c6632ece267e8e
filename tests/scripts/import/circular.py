# Not on a board: it imports the packages beside it.
import ring.first

print(ring.first.other(), ring.second.other(), ring.second.saw_name, ring.second.too_early)
