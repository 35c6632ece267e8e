"""Each way of getting Kiln gives one that works, away from this tree."""

import shutil
import unittest

from support import ROOT, RUNTIME, Case

GREETING = "Hello, world! You are visitor number 1.\n"


class Install(Case):
    def try_out(self, kiln, *options):
        self.call(kiln, "new", "my app")
        self.assertEqual(self.call(kiln, "run", "my app", *options).stdout, GREETING)
        self.call(kiln, "build", "my app", "-o", "made")
        self.assertEqual(self.call("./made").stdout, GREETING)
        commands = (self.folder / "my app/build/compile_commands.json").read_text()
        self.assertNotIn(f"{ROOT}/", commands)

    def package(self, generator, pattern):
        self.call("cpack", "--config", RUNTIME / "CPackConfig.cmake", "-G", generator, "-B", ".")
        return next(self.folder.glob(pattern))

    def test_an_installed_tree_can_be_moved(self):
        self.call("make", "-C", ROOT, "install", f"PREFIX={self.folder}/first")
        prefix = (self.folder / "first").rename(self.folder / "moved here")
        (self.folder / "link").symlink_to(prefix / "bin/kiln")
        self.try_out("./link", "--board", "mps2-an385")
        for name in ("share/man/man1/kiln.1", "share/bash-completion/completions/kiln",
                     "share/zsh/site-functions/_kiln", "share/doc/kiln/docs/tutorial.md"):
            self.assertIn("kiln", (prefix / name).read_text())
        found = self.call("grep", "-rlIF", "-e", RUNTIME, "-e", self.folder, prefix, status=1)
        self.assertEqual(found.stdout, "")

    def test_the_debian_package(self):
        package = self.package("DEB", "*.deb")
        self.assertIn("cmake", self.call("dpkg-deb", "-f", package, "Depends").stdout)
        self.call("dpkg-deb", "-x", package, "root")
        self.try_out("root/usr/bin/kiln")

    def test_the_tarball(self):
        package = self.package("TGZ", "*.tar.gz")
        self.call("tar", "xf", package)
        self.try_out(package.name.removesuffix(".tar.gz") + "/bin/kiln")

    def test_a_clone(self):
        self.call("git", "clone", self.repository(), "clone")
        shutil.rmtree(self.folder / "origin")
        self.call("make", "-C", "clone", env={"CFLAGS": "-O0"})
        self.try_out("clone/build/kiln")

    def test_builds_are_the_same_in_any_folder(self):
        for index, options in enumerate([[], ["--debug"], ["--board", "lm3s6965evb"],
                                         ["--target", "x86_64-w64-mingw32"]]):
            results = []
            for place in "a", "some other/place":
                folder = self.folder / f"{place}{index}/thermostat"
                shutil.copytree(ROOT / "examples/thermostat", folder)
                self.kiln("build", folder, *options, "-o", folder / "out")
                results.append((folder / "out").read_bytes())
            self.assertTrue(results[0] == results[1], options)


if __name__ == "__main__":
    unittest.main()
