"""The hopkins and core commands."""

import math

from program import DATA, ProgramTest

RING = "".join(f"{math.cos(i * math.tau / 100)!r},{math.sin(i * math.tau / 100)!r}\n" for i in range(100))


class HopkinsTest(ProgramTest):
    def test_given_rows_and_probes(self) -> None:
        words = [self.write("points.csv", "0,0\n1,0\n8,6\n8,4\n"), "--probes", self.write("probes.csv", "0,3\n4,4\n")]
        words += ["--rows", "0,2", "--metric", "euclidean", "--simulations", 0]
        found = self.json("hopkins", *words)
        self.assertAlmostEqual(found["statistic"], 0.7)
        self.assertIsNone(found["p_value"])
        self.assertAlmostEqual(self.json("hopkins", *words, "--exponent", "d")["statistic"], 5 / 6)

    def test_defaults(self) -> None:
        found = self.json("hopkins", DATA / "epoch300.npy")
        self.assertEqual((found["p_value"], found["sample_size"]), (0.01, 30))
        self.assertAlmostEqual(found["null_mean"], 0.5, delta=0.01)
        self.assertEqual(found, self.json("hopkins", DATA / "epoch300.npy", "--metric", "chebyshev", "--threads", 1))

    def test_the_summary_says_how_to_read_it(self) -> None:
        text = self.output("hopkins", "-", "--repeats", 5, "--box", "-2:2", stdin=RING)
        for part in ("near 1 for clustered", "are not uniform", 'not yet "clustered"', "5 repeats", "H of uniform"):
            self.assertIn(part, text)
        line = "".join(f"{i}\n" for i in range(400))
        self.assertIn("more evenly spaced than", self.output("hopkins", "-", stdin=line))

    def test_bad_input(self) -> None:
        self.assertIn("0/0", self.error("hopkins", "-", stdin="2,2\n2,2\n2,2\n"))
        self.assertIn("coordinates", self.error("hopkins", "equidistant:5"))
        self.assertIn("--box", self.error("hopkins", "-", "--box", "1", stdin=RING))
        self.assertIn("--exponent", self.error("hopkins", "-", "--exponent", "e", stdin=RING))


class CoreTest(ProgramTest):
    def test_the_median_is_typical(self) -> None:
        found = self.json("core", "-", "--fraction", 0.4, stdin="1000\n0\n1\n2\n4\n")
        self.assertEqual((found["typical"], found["core"], found["consensus"]), (3, [3, 2], [1.5]))

    def test_distances_have_no_mean(self) -> None:
        found = self.json("core", "matrix:-", stdin="0 1 2\n1 0 1\n2 1 0\n")
        self.assertEqual((found["typical"], found["eccentricity"], found["consensus"]), (1, [3, 2, 3], None))

    def test_a_ring_has_a_hole(self) -> None:
        self.assertTrue(self.json("core", "-", stdin=RING)["consensus_in_hole"])
        self.assertIn("consensus falls in a hole", self.output("core", "-", stdin=RING))

    def test_kinds_and_strays(self) -> None:
        line = "0\n1\n2\n100\n101\n102\n5000\n"
        found = self.json("core", "-", stdin=line)
        self.assertEqual(([kind["consensus"] for kind in found["kinds"]], found["strays"]), ([[1], [101]], [6]))
        table = self.output("core", "-", "-o", "-", stdin=line).splitlines()
        self.assertEqual(table[0], "eccentricity,in_core,kind,in_core_of_kind")
        self.assertEqual([table[2], table[7]], ["5301,0,0,1", "29694,0,-1,0"])

    def test_a_bad_fraction(self) -> None:
        self.assertIn("fraction is 20", self.error("core", "-", "--fraction", 20, stdin=RING))
