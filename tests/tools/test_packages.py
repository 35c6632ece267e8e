"""What a product takes in as it stands: data files, and packages that were made for MicroPython."""

import hashlib
import random
import unittest

from support import Case

LIBRARY = {
    "network/mqtt.simple/manifest.py": """
        metadata(description="A client.", version="1.4.0", pypi_publish="mqtt-simple")
        require("os-path")
        require("frames", unix_ffi=True)
        package("mqtt", opt=3)
        """,
    "network/mqtt.simple/mqtt/simple.py": """
        from micropython import const
        import frames, ustruct
        PORT = const(1883)
        def header(): return frames.mark + ustruct.pack(">H", PORT)
        """,
    "network/mqtt.robust/manifest.py": """
        metadata(version="1.0.2")
        require("mqtt.simple")
        package("mqtt", files=("robust.py",))
        """,
    "network/mqtt.robust/mqtt/robust.py": "from . import simple",
    "network/mqtt.robust/mqtt/left_out.py": "this is not Python",
    "misc/frames/manifest.py": b"""\xef\xbb\xbfoptions.defaults(extra=True)\r
freeze(".", ("frames.py", "parts"), opt=3)\r
if options.extra:\r
\tinclude("$(EXTRAS)/more")\r
""",
    "misc/frames/frames.py": "import more, parts.one\nmark = more.A + parts.one.B",
    "misc/frames/parts/one.py": "B = b'b'",
    "extras/more/manifest.py": "freeze('.')",
    "extras/more/more.py": "A = b'a'",
}


class Packages(Case):
    def test_micropythons_packages_are_required_as_they_stand(self):
        self.write(LIBRARY, "my lib")
        self.product({"manifest.py": "add_library('lib', '../my lib')\nrequire('mqtt.robust')",
                      "main.py": "from mqtt.robust import simple\nprint(simple.header())"})
        self.assertIn("frames/manifest.py:4: error: the environment variable of $(EXTRAS)",
                      self.kiln("run", "app", status=1).stderr)
        result = self.kiln("run", "app", env={"EXTRAS": str(self.folder / "my lib/extras")})
        self.assertEqual((result.stdout, result.stderr), ("b'ab\\x07['\n", ""))

    def test_data_files_are_read_in_place(self):
        large = random.Random(1).randbytes(300_000)
        result = self.run_product({
            "manifest.py": "embed('pages', 'large.bin'); embed('é \"*/.txt', base_path='odd')",
            "large.bin": large, "pages/a/empty": b"", "pages/b.html": b"<p>\r\n",
            'odd/é "*/.txt': b"??/",
            "main.py": """
                import embedded, gc, hashlib
                print(embedded.names())
                gc.collect()
                before = gc.mem_alloc()
                data = embedded.read("large.bin")
                part = memoryview(data)[1000:]
                print(gc.mem_alloc() - before < 1000, data is embedded.read("large.bin"))
                print(hashlib.sha256(data).hexdigest())
                print([embedded.read(name) for name in embedded.names()[1:]])
                try:
                    embedded.read("absent")
                except FileNotFoundError as error:
                    print(error.filename)
                """})
        self.assertEqual(result.stdout.splitlines(), [
            repr(["large.bin", "pages/a/empty", "pages/b.html", 'é "*/.txt']), "True True",
            hashlib.sha256(large).hexdigest(), repr([b"", b"<p>\r\n", b"??/"]), "absent"])
        self.write({"app/pages/b.html": b"new"})
        self.assertIn("b'new'", self.kiln("run", "app").stdout)

    def test_data_that_cannot_be_embedded(self):
        self.product({"a": "", "other/a": "", "huge": ""})
        with open(self.folder / "app/huge", "wb") as file:
            file.truncate(65 << 20)
        for manifest, cause in [("embed('b')", "there is no file"), ("embed('huge')", "64 MiB"),
                                ("embed('a'); embed('a', base_path='other')", "two embedded"),
                                ("embed('../a', base_path='other')", "outside")]:
            self.write({"app/manifest.py": manifest})
            message = self.kiln("build", "app", status=1).stderr
            self.assertRegex(message, "manifest.py:1: .*" + cause)


if __name__ == "__main__":
    unittest.main()
