"""The distance command."""

import unittest

from program import DATA, ProgramTest


class DistanceTest(ProgramTest):
    def diagram(self, name: str, lines: str) -> str:
        return "diagram:" + self.write(name, lines)

    def test_orders_and_ground_metrics(self) -> None:
        a, b = self.diagram("a", "0 10\n2 4\n"), self.diagram("b", "3 14\n")
        self.assertEqual(self.json("distance", a, b), {"distance": 4})
        self.assertEqual(self.json("distance", a, b, "--order", 1), {"distance": 5})
        self.assertEqual(self.json("distance", a, b, "--ground", "euclidean"), {"distance": 5})
        self.assertEqual(self.json("distance", a, b, "--matching")["matching"], [[0, 0], [1, None]])
        self.assertIn("Wasserstein-2 distance of H1: 4.123106", self.output("distance", a, b, "--order", 2))

    def test_empty_diagrams_and_infinite_bars(self) -> None:
        empty, endless = self.diagram("empty", ""), self.diagram("endless", "0 inf\n")
        self.assertEqual(self.json("distance", empty, empty), {"distance": 0})
        self.assertEqual(self.json("distance", empty, endless), {"distance": None})
        self.assertIn("infinite bars", self.output("distance", empty, endless))

    def test_points_give_the_distance_of_their_saved_diagrams(self) -> None:
        a, b = DATA / "epoch001.npy", DATA / "epoch300.npy"
        self.output("persistence", a, "-o", "a.csv")
        for dimension in (0, 1):
            options = ("--dim", dimension, "--order", 1)
            exact = self.json("distance", a, b, *options)["distance"]
            self.assertAlmostEqual(self.json("distance", "diagram:a.csv", b, *options)["distance"], exact, places=4)
            rough = self.json("distance", a, b, *options, "--relative-error", 0.01)["distance"]
            self.assertTrue(0 < exact * (1 - 1e-12) <= rough <= exact * 1.01)

    def test_more_inputs_give_a_matrix(self) -> None:
        inputs = [self.diagram(str(death), f"0 {death}\n") for death in (10, 11, 13)]
        self.assertEqual(self.json("distance", *inputs), {"distances": [[0, 1, 3], [1, 0, 2], [3, 2, 0]]})
        self.assertEqual(self.output("distance", *inputs, "-o", "-").splitlines()[1:], ["0,1,3", "1,0,2", "3,2,0"])

    def test_errors(self) -> None:
        good, bad = self.diagram("good", "0 1\n"), self.diagram("bad", "0 1\n3 2\n")
        self.assertIn("bad, line 2", self.error("distance", good, bad))
        self.assertIn("two inputs", self.error("distance", good))
        self.assertIn("order is 0.5", self.error("distance", good, good, "--order", 0.5))
        self.assertIn("--matching", self.error("distance", good, good, good, "--matching"))


if __name__ == "__main__":
    unittest.main()
