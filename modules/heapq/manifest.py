metadata(version="0.1.0", description="Priority queues in lists.", license="MIT")
native("heapq.c")
module("heapq.py", opt=3)
