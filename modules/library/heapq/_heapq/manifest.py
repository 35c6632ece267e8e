metadata(version="0.1.0", description="The part of heapq that asyncio needs.", license="MIT")
native("heapq.c")
provides("_heapq")
