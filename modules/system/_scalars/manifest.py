metadata(version="0.1.0", description="Numbers as C lays them out.", license="MIT")
native("scalars.c")
provides()
