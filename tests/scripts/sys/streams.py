# Not on a board: it needs files.
import io
import sys

print(sys.stdout.write("héllo\n"), sys.stdout.write(""), sys.stdout.flush())
sys.stdout.writelines(["a", "b\n"])
sys.stdout.flush()
print(sys.stdout.buffer.write(b"bytes\n"))
print(sys.stdout is sys.__stdout__, sys.stderr is sys.__stderr__, sys.stdout is sys.stderr)
try:
    sys.stdout.write(b"x")
except TypeError:
    print("TypeError")


class Recorder:
    def __init__(self):
        self.parts = []

    def write(self, text):
        self.parts.append(text)


sys.stdout = recorder = Recorder()
print("caught", 1)
sys.stdout = None
print("dropped")
sys.stdout = sys.__stdout__
print(repr("".join(recorder.parts)))

sys.stderr = sys.stdout
print("through stderr", file=sys.stderr)
sys.stderr = sys.__stderr__

print(sys.stdin.fileno(), sys.stdin is sys.__stdin__)
sys.stdin = io.StringIO("first\n\nlast")
print([input("? "), input(), input(5)])
try:
    input()
except EOFError as error:
    print(error)
