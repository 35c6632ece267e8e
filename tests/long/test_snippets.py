"""Runs the snippets of each page of docs/. tests/tools/pages.py has the convention."""

from pages import MANUAL, Reader, blocks_of, commands_of


class Snippets(Reader):
    def use_installed(self):
        prefix = self.install()
        self.variables.update(PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig", CMAKE_PREFIX_PATH=prefix,
                              PREFIX=prefix)


def add_test(page):
    commands = [command for block in blocks_of(page) if block.language == "console"
                for command, _ in commands_of(block)]

    def test(self):
        if any("pkg-config" in command or "cmake" in command for command in commands):
            self.use_installed()
        self.follow(page)

    if commands:
        setattr(Snippets, "test_" + page.stem.replace("-", "_"), test)


for each in MANUAL:
    add_test(each)
