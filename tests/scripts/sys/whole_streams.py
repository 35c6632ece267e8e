# Not on a board: its console has no descriptors.
import io
import os
import sys

for stream in sys.stdin, sys.stdout, sys.stderr:
    print(stream.fileno(), stream.name, stream.mode, stream.closed, stream.writable(),
          isinstance(stream, io.TextIOWrapper), type(stream.buffer).__name__)
print(sys.stderr.errors, sys.stderr.line_buffering)

print("first", flush=True)
os.write(1, b"second\n")
sys.stdout.reconfigure(encoding="ascii", errors="backslashreplace")
print("é")
sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
print("\udcc3\udca9")
try:
    print("\ud800")
except UnicodeEncodeError as error:
    print(error.reason)

sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding="utf-8")
print("wrapped")
sys.stderr.close()
try:
    print("lost", file=sys.stderr)
except ValueError:
    print("closed")
