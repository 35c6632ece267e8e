metadata(description="A thread task, in C.")
native("primes.c")
