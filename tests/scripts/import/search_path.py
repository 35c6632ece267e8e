# Not frozen: it is about finding source files.
import os
import sys

FILES = {
    "one/plain.py": b"where = 'one'",
    "two/plain.py": b"where = 'two'",
    "one/both.py": b"where = 'module'",
    "one/both/__init__.py": b"where = 'package'",
    "one/spread/left.py": b"where = 'left'",
    "two/spread/right.py": b"from .left import where",
    "two/saved.py": b"\xef\xbb\xbfif True:\r\n\twhere = '''\xc3\xa9\r\n'''\r\n",
    "two/empty.py": b"",
    "two/broken.py": b"\nx = (",
}
FOLDERS = ["one", "two", "one/both", "one/spread", "two/spread"]

sys.dont_write_bytecode = True
home = os.path.join(os.getenv("TMPDIR", "/tmp"), "kiln test %d" % os.getpid())
os.mkdir(home)
os.chdir(home)
for folder in FOLDERS:
    os.mkdir(folder)
for name, text in FILES.items():
    with open(name, "wb") as file:
        file.write(text)

sys.path[:0] = [home + "/absent", home + "/one", home + "/two/"]
for name in ("plain", "both", "spread.right", "saved", "empty"):
    module = __import__(name, fromlist=["where"])
    print(repr(getattr(module, "where", None)), module.__file__[len(home):])
print([folder[len(home):] for folder in sys.modules["spread"].__path__])
try:
    __import__("broken")
except SyntaxError as error:
    print(error.filename[len(home):], error.lineno, "broken" in sys.modules)

for name in FILES:
    os.remove(name)
for folder in reversed(FOLDERS):
    os.rmdir(folder)
os.chdir("/")
os.rmdir(home)
