"""A cached runtime follows Kiln's sources, whatever their times say."""

import os
import unittest

from support import Case


class CachedRuntime(Case):
    def test_an_older_source_is_moved_into_place(self):
        prefix = self.install()
        self.product({"main.py": "b'\\xff'.decode()"})

        def message():
            return self.call(prefix / "bin/kiln", "run", "app", "--debug", status=1,
                             env={"KILN_CACHE": str(self.folder / "cache")}).stderr

        self.assertIn("invalid start byte", message())
        source, older = prefix / "share/kiln/src/text/codec.c", self.folder / "codec.c"
        older.write_text(source.read_text().replace("invalid start byte", "an older wording"))
        os.utime(older, (1e9, 1e9))
        os.replace(older, source)
        self.assertIn("an older wording", message())


if __name__ == "__main__":
    unittest.main()
