"""Files that NumPy and pandas have written themselves, and files that they read back."""

import itertools
import unittest

from program import ProgramTest

try:
    import numpy as np
    import pandas as pd
except ImportError:
    pd = None


@unittest.skipIf(pd is None, "needs NumPy and pandas")
class InteropTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.points = np.random.default_rng(0).integers(0, 100, (20, 3)).astype(float)
        np.save(self.folder / "points.npy", self.points)
        self.expected = self.output("persistence", "points.npy", "-o", "-")

    def assert_same_points(self, name: str, *options: str) -> None:
        self.assertEqual(self.output("persistence", name, "-o", "-", *options), self.expected)

    def test_arrays_of_every_type_order_and_version(self) -> None:
        versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
        for dtype, order in itertools.product(["i1", "<u2", ">i4", ">u8", "<f2", ">f2", ">f8", np.longdouble], "CF"):
            with self.subTest(dtype=dtype, order=order):
                with open(self.folder / "a.npy", "wb") as file:
                    np.lib.format.write_array(file, self.points.astype(dtype, order=order), next(versions))
                self.assert_same_points("a.npy")

    def test_savetxt(self) -> None:
        for options in ({}, {"delimiter": ",", "header": "x,y,z", "footer": "end"}, {"fmt": "%8d"}):
            with self.subTest(options):
                np.savetxt(self.folder / "a.txt", self.points, **options)
                self.assert_same_points("a.txt")

    def test_to_csv(self) -> None:
        styles = ({}, {"sep": ";", "decimal": ","}, {"sep": "\t", "encoding": "utf-16"}, {"quoting": 1}, {"sep": " "})
        for style, columns, index in itertools.product(styles, (None, ["x", "y", "z"]), (True, False)):
            with self.subTest(style=style, columns=columns, index=index):
                pd.DataFrame(self.points, columns=columns).to_csv(self.folder / "a.csv", index=index, **style)
                self.assert_same_points("a.csv")

    def test_an_index_without_a_header_must_be_dropped(self) -> None:
        pd.DataFrame(self.points).to_csv(self.folder / "a.csv", header=False)
        self.assertIn("--drop", self.error("persistence", "a.csv"))
        self.assert_same_points("a.csv", "--drop", "1")

    def test_results_load(self) -> None:
        self.output("persistence", "points.npy", "-o", "bars.npy")
        self.output("persistence", "points.npy", "-o", "bars.csv")
        bars = pd.read_csv(self.folder / "bars.csv", float_precision="round_trip")
        np.testing.assert_array_equal(np.load(self.folder / "bars.npy"), bars[["dimension", "birth", "death"]])
