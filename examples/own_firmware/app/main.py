import json
import sys
import time

time.sleep(0.01)
print(sys.platform, json.dumps({"answer": 2 ** 70}))
