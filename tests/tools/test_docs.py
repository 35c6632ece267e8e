"""The manual's quotations and links, and the README's snippets. pages.py has the convention, and
tests/long/test_snippets.py runs the other pages."""

import re
import textwrap

from pages import MANUAL, README, Reader, blocks_of, is_shown_as, prose_of
from support import ROOT, Case

PAGES = [README, *MANUAL]


def quotes(text, path):
    lines = [line + "\n" for line in path.read_text().splitlines()]
    count = text.count("\n")
    return count > 0 and any(textwrap.dedent("".join(lines[start:start + count]))
                             == textwrap.dedent(text) for start in range(len(lines)))


def fault_of(block, later):
    source = block.marks.get("from")
    if source and (source.endswith(".md") or not (ROOT / source).is_file()):
        return f"{source} is not a source file"
    if source and not quotes(block.text, ROOT / source):
        return f"it does not stand in {source}"
    if "file" in block.marks and not any(each.language == "console" for each in later):
        return "no command follows it"
    if block.language == "console" and not block.text.startswith("$ "):
        return "it does not start with a command"
    if not block.marks and block.language not in ("console", "text"):
        return "nothing checks it"
    return None


def block_faults(page):
    blocks = blocks_of(page)
    faults = [(block.place, fault_of(block, blocks[at + 1:])) for at, block in enumerate(blocks)]
    if re.search(r"(?m)^ *(```|~~~|<!-- (from|file) )", prose_of(page)):
        faults.append((page.name, "a fence is left open, or a comment has no block"))
    return [f"{place}: {fault}" for place, fault in faults if fault]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [target for target in targets if "://" not in target]


def broken_links(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        path = page.parent / name if name else page
        return path.exists() and (not anchor or anchor in anchors_of(path))

    return [f"{page.name}: {link}" for link in links_of(page) if not resolves(link)]


class Pages(Case):
    def test_every_block_is_checked_and_every_quotation_is_true(self):
        self.assertEqual([fault for page in PAGES for fault in block_faults(page)], [])

    def test_every_link_resolves(self):
        self.assertEqual([link for page in PAGES for link in broken_links(page)], [])

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / link for link in links_of(README)}
        self.assertEqual([page.name for page in MANUAL if page not in listed], [])


class Snippets(Reader):
    def test_the_readme(self):
        self.follow(README)
        self.assertTrue((self.folder / "app/build/app").is_file())


class TheChecksThemselves(Reader):
    def page(self, text):
        self.write({"page.md": text})
        return self.folder / "page.md"

    def test_a_bad_block_is_found(self):
        for text, fault in [
            ("```c\nint x;\n```\n", "page.md:1: nothing checks it"),
            ("- item\n  ```\n  x\n  ```\n", "page.md:2: nothing checks it"),
            ("<!-- from LICENSE -->\n```c\nMIT\n```\n", "does not stand in LICENSE"),
            ("<!-- from README.md -->\n```c\n# Kiln\n```\n", "is not a source file"),
            ("<!-- file a.py -->\n```python\nx\n```\n", "no command follows it"),
            ("```console\nkiln\n```\n", "does not start with a command"),
            ("```text\nx\n", "a fence is left open"),
        ]:
            self.assertIn(fault, "".join(block_faults(self.page(text))))

    def test_a_bad_link_is_found(self):
        page = self.page("# The `a.b` part\n[1](#the-ab-part) [2](page.md#other) [3](gone.md)\n")
        self.assertEqual(broken_links(page), ["page.md: page.md#other", "page.md: gone.md"])

    def test_other_output_or_a_failure_is_found(self):
        for session in "$ echo 1\n2\n", "$ echo 1\n", "$ true\n$ false\n":
            with self.assertRaises(AssertionError):
                self.follow(self.page(f"```console\n{session}```\n"))

    def test_dots_stand_for_anything(self):
        self.assertTrue(is_shown_as("a\nb\nc 12 d\n", "...\na\n...\nc ... d\n"))
        self.assertFalse(is_shown_as("a\nxb\n", "...\nb\n"))
