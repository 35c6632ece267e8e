"""What has more parts than there are registers, or than an operand can number."""
N = 270


def run(source):
    space = dict(__name__="long", v=1, f=lambda *args, **keywords: (len(args), len(keywords)))
    exec(source, space)
    print(space["result"])


def each(pattern, separator=", "):
    return separator.join([pattern.replace("#", str(i)) for i in range(N)])


run("result = sum([" + each("v+#") + "]), len((" + each("v") + ")), len({" + each("v+#") + "})")
run("result = sum({" + each("#: v") + "}), f(" + each("v") + ", " + each("k#=v") + ")")
run("result = len(f'" + each("{v}-", "") + "'), " + each("v", " + ") + ", " + each("v", " and "))
run("v = 260\nif 0: pass\n" + each("elif v == #: result = #", "\n"))
run("class C:\n def m(self): return self.z\ndef g(c):\n x = 0\n" + each(" x += 1#", "\n")
    + "\n c.z = x + 7777\n c.z += 1\n y = c.m()\n del c.z\n return y if x != 9999 else 0"
    + "\nresult = g(C())")

# Variables past those whose binding is followed.
run("def g(p):\n " + " = ".join(["a%d" % i for i in range(70)]) + " = 1\n if p: z = 2\n"
    " try: return a69 + z\n except UnboundLocalError: return 'unbound'\nresult = g(1), g(0)")
