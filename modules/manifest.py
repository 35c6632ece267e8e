"""Every standard module, but those that the environment variable KILN_WITHOUT names."""

import os

left_out = os.getenv("KILN_WITHOUT", "").split()
for name in sorted(os.listdir(".")):
    if name not in left_out and os.path.isfile(name + "/manifest.py"):
        require(name)
