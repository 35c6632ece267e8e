"""What a product takes in as it stands: data files, and packages that were made for MicroPython."""

import hashlib
import random
import re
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

    def test_a_library_replaces_a_standard_module_only_on_request(self):
        self.write({
            "time/manifest.py": "module('time.py')", "time/time.py": "theirs = True",
            "os-path/manifest.py": "require('os'); package('os')", "os-path/os/path.py": "1 / 0",
            "os/manifest.py": "package('os')", "os/os/__init__.py": "1 / 0",
            "clock/manifest.py": "require('time', library='lib'); require('os-path'); freeze('.')",
            "clock/clock.py": "import os.path, time", "clock/errno.py": "1 / 0"}, "lib")
        main = "import clock, errno, time; print(hasattr(time, 'theirs'), clock.os.path.sep)"
        for more, expected in [("", "False /\n"), ("require('time')", "False /\n"),
                               ("require('time', library='lib')", "True /\n")]:
            manifest = f"add_library('lib', '../lib', prepend=True); require('clock'); {more}"
            result = self.run_product({"manifest.py": manifest, "main.py": main})
            self.assertEqual(result.stdout, expected)

    def test_nothing_in_a_folder_is_dropped_in_silence(self):
        self.product({
            "manifest.py": "embed('site'); package('pack')", "site/v2/a": "", "site/.git/HEAD": "",
            "site/.well-known/key": "", "site/.htaccess": "", "pack/v2/a.py": "", "pack/a.b.py": "",
            "main.py": "import embedded, pack.v2.a, pack.latest.a; print(*embedded.names())"})
        for link, target in [("site/latest", "v2"), ("pack/latest", "v2"), ("site/v2/top", ".."),
                             ("site/v2/self", "."), ("pack/up", ".."), ("site/gone", "nowhere")]:
            (self.folder / "app" / link).symlink_to(target)
        result = self.kiln("run", "app")
        self.assertEqual(result.stdout,
                         "site/.htaccess site/.well-known/key site/latest/a site/v2/a\n")
        self.assertRegex(result.stderr, "1: warning: 'site/gone' is left out.*\n.*'a.b.py' is left")

    def test_secrets_are_embedded_only_by_name(self):
        result = self.run_product({
            "manifest.py": "embed('site', 'site/.env.sample')", "site/.env": "", "site/a": "",
            "site/.env.sample": "", "site/.ssh/key": "",
            "main.py": "import embedded; print(*embedded.names())"})
        self.assertEqual(result.stdout, "site/.env.sample site/a\n")
        self.assertEqual(re.findall("'(.*)' is left out: .* secrets", result.stderr),
                         ["site/.env", "site/.ssh/key"])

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
