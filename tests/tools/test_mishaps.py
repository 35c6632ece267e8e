"""A build that is cut short, or crowded, leaves no half of a file and does not spoil the next."""

import os
import resource
import signal
import subprocess
import time
import unittest

from support import KILN, Case, c_module


class Mishaps(Case):
    def setUp(self):
        super().setUp()
        self.product({"manifest.py": "native('a.c')", "a.c": c_module("a"), "main.py": "print(0)"})
        self.kiln("build", "app", "-o", "out", "--build-dir", "first")

    def start(self, number, build, **options):
        self.write({"app/main.py": f"print({number})"})
        return subprocess.Popen(
            [KILN, "build", "app", "-o", "out", "--build-dir", build], cwd=self.folder,
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options})

    def check_recovery(self, number, build):
        self.assertIn(self.call("./out").stdout, [f"{number - 1}\n", f"{number}\n"])
        self.kiln("build", "app", "-o", "out", "--build-dir", build)
        self.assertEqual(self.call("./out").stdout, f"{number}\n")
        self.assertEqual(list(self.folder.glob(".kiln*")), [])

    def test_a_full_disk(self):
        for number, room in enumerate([0, 3000, 12000, 200000], 1):
            def limit():
                signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

            self.assertEqual(self.start(number, f"build{number}", preexec_fn=limit).wait(), 1)
            self.check_recovery(number, f"build{number}")

    def test_control_c_and_a_kill(self):
        moments = [("CMakeFiles", signal.SIGINT), ("CMakeCache.txt", signal.SIGKILL),
                   (".ninja_deps", signal.SIGINT), (".ninja_log", signal.SIGKILL)]
        for number, (sign, blow) in enumerate(moments, 1):
            build = self.start(number, f"build{number}", process_group=0)
            while not (self.folder / f"build{number}/.work/cmake" / sign).exists():
                self.assertIsNone(build.poll())
                time.sleep(0.002)
            os.killpg(build.pid, blow)
            build.wait()
            self.check_recovery(number, f"build{number}")

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assertNotEqual(self.start(1, "first", stdout=writer, stderr=writer).wait(), 0)
        os.close(writer)
        self.check_recovery(1, "first")

    def test_builds_at_the_same_time(self):
        self.write({"app/main.py": "print(1)"})
        command = [KILN, "build", "app", "-q", "-o", "out", "--build-dir", "shared"]
        builds = [subprocess.Popen(command, cwd=self.folder) for _ in range(3)]
        self.assertEqual([build.wait() for build in builds], [0, 0, 0])
        self.assertEqual(self.call("./out").stdout, "1\n")


class Names(Case):
    def test_odd_names_stay_text(self):
        names = ["a b", "it's", 'say "so"', "a;b", "${HOME}", "star*/slash", "??", "a\\n", "é%s"]
        self.product({f"{name}.py": "def where(): return where.__code__.co_filename"
                      for name in names})
        self.write({"manifest.py": f"for name in {names}: module(name + '.py')", "main.py": f"""
            import sys
            for name in {[name.replace("/", ".") for name in names]}:
                __import__(name)
                print(sys.modules[name].where())
            """}, "app")
        self.assertEqual(self.kiln("run", "app").stdout.splitlines(),
                         [name + ".py" for name in names])


if __name__ == "__main__":
    unittest.main()
