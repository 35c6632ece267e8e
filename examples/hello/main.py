import sys

import greeter

for name in sys.argv[1:] or ["world"]:
    print(greeter.greet(name))
