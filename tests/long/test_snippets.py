"""Runs the snippets of each page of docs/. tests/tools/pages.py has the convention."""

from pages import MANUAL, Reader, blocks_of, commands_of
from support import RUNTIME


class Snippets(Reader):
    def install(self):
        prefix = self.folder / ".prefix"
        self.call("cmake", "--install", RUNTIME, "--prefix", prefix)
        self.variables["PKG_CONFIG_PATH"] = str(prefix / "lib/pkgconfig")


def add_test(page):
    commands = [command for block in blocks_of(page) if block.language == "console"
                for command, _ in commands_of(block)]

    def test(self):
        if any("pkg-config" in command for command in commands):
            self.install()
        self.follow(page)

    if commands:
        setattr(Snippets, "test_" + page.stem.replace("-", "_"), test)


for each in MANUAL:
    add_test(each)
