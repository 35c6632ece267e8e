import sys

import mistakes

print(eval(sys.argv[1], {name: getattr(mistakes, name) for name in dir(mistakes)}))
