import unittest


class Sample(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        print("class")

    def setUp(self):
        self.addCleanup(print, "clean", self._testMethodName)

    def test_passes(self):
        self.assertAlmostEqual(0.1 + 0.2, 0.3)
        with self.assertRaises(KeyError):
            {}[0]

    def test_fails(self):
        for number in 1, 2, 3:
            with self.subTest(number=number):
                self.assertEqual(number % 2, 0)

    def test_breaks(self):
        raise OSError

    @unittest.skip("why")
    def test_skipped(self):
        raise SystemExit

    @unittest.expectedFailure
    def test_known(self):
        self.assertIn(1, [])


result = unittest.TestResult()
unittest.defaultTestLoader.loadTestsFromTestCase(Sample).run(result)
print(result.testsRun, result.wasSuccessful(), result.skipped[0][1])
print([len(each) for each in (result.failures, result.errors, result.expectedFailures)])
