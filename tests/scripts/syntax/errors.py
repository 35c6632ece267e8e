"""The type, line and message of each common mistake."""
SOURCES = r"""
x = (1,~y = 2
f(a, [b,~c
x = 1)
x = (1]
x = [1,~2)
if x~  pass
for x in y~  pass
def f()~  pass
def f:~  pass
class C~  pass
if x: pass~else pass
if x:~pass
def f():~~class C: pass
while x:
x = 1~  y = 2
if x:~    a~  b
if x:~<tab>a~        b
try:~  pass~x = 1
try: pass~except: pass~except E: pass
try: pass~except A, B: pass
'abc
x = '''abc~def
1 = x
None = 1
f() = 1
a + b = 1
a, 1 = x
(a, f()) = x
a < b = 1
x = f() = 1
[x for x in y] = 1
*a = x
*a, *b = x
for 1 in x: pass
with a as f(): pass
del f()
del *a, b
a, b += 1
f() += 1
a, b: int
f(): int
(a.b := 1)
x := 1
if x = 1: pass
if x.y = 1: pass
__debug__ = 1
f(__debug__=1)
print 'hello'
f(a b)
[1, 2 3]
x = 1 if y
{1: 2, 3}
{1:}
x = *a
(*a)
[*a for a in b]
{**a for a in b}
[a, b for a in c]
f(a=1, b)
f(**a, b)
f(**a, *b)
f(a=1, a=2)
f(a.b=1)
f(True=1)
f(x for x in y, 1)
def f(a, a): pass
def f(a=1, b): pass
def f(*): pass
def f(*, **k): pass
def f(*a, *b): pass
def f(**k, a): pass
def f(*a=1): pass
def f(a, /, b, /): pass
def f(*a, /): pass
def f(a=): pass
lambda a, a: 0
return
class C: return
yield
class C: yield
await x
def f(): await x
def f():~  async for x in y: pass
def f():~  async with x: pass
def f(): [x async for x in y]
def f(): [(yield) for x in y]
async def f(): yield from x
async def f():~  yield~  return 1
break
for x in y:~  def f(): continue
while x: pass~else: break
def f():~  return~  break
nonlocal x
def f():~  nonlocal x
def f(x):~  global x
def f():~  x = 1~  global x
def f():~  print(x)~  nonlocal x
def f():~  global x~  x: int
def f(): from a import *
from a import b,
from __future__ import nothing
x = 1~from __future__ import annotations
[x := 1 for x in y]
[x for x in (y := z)]
[x for x in y if (z := x) for z in y]
class C: [y := 1 for x in z]
012
0x
0b12
0o8
1_
1__0
1abc
x = $
a ? b
x = 1 \ 2
x = €
b'é'
'a' b'b'
f'{'
f'}'
f'{}'
f'{x!z}'
f'{x#}'
f'{x:{y:{z}}}'
f'{a)}'
f'{a b}'
import
a.1
x = 1 +
@x~y = 1
"""

for line in SOURCES.strip().split("\n"):
    try:
        exec(line.replace("~", "\n").replace("<tab>", "\t") + "\n", {})
    except SyntaxError as error:
        print(ascii(line), type(error).__name__, error.lineno, ascii(error.msg))
    else:
        print(ascii(line), "was accepted")

for source in r"'\x1'", r"'\u12'", r"'\U00110000'", b"'\xff'", b"# coding: nothing\n'\xff'":
    try:
        exec(source)
    except SyntaxError:
        print("refused")

try:
    exec("pass\nx = 'é' + * 2\n")
except SyntaxError as error:
    print(error.filename, error.lineno, error.offset, ascii(error.text))
