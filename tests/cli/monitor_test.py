"""The monitor command."""

from program import ROOT, ProgramTest

PUMP = ROOT / "examples" / "firmware" / "pump.csv"
FAILING = PUMP.with_name("pump_failing.csv")
REFERENCE = PUMP.with_name("pump_reference.hpp")


class MonitorTest(ProgramTest):
    def test_a_failing_pump_is_first_different_and_then_stuck(self) -> None:
        verdicts = self.json("monitor", "--train", PUMP, FAILING)["verdicts"]
        for begin, end, expected in [(0, 2000, "same"), (2500, 4000, "different"), (4100, 5000, "bad_input")]:
            found = [item for item in verdicts if begin <= item["sample"] < end]
            self.assertEqual({item["verdict"] for item in found}, {expected})
            self.assertEqual({item["score"] > 1 for item in found}, {expected != "same"})

    def test_an_emitted_header_replays_as_its_training_did(self) -> None:
        rows = PUMP.read_text().splitlines()[1:]
        first, second = self.write("a.csv", "\n".join(rows[:12000])), self.write("b.csv", "\n".join(rows[12000:]))
        trained = self.json("monitor", "--train", first, "--train", second, "--emit", "2nd pump.hpp", FAILING)
        stored = self.json("monitor", "--reference", "2nd pump.hpp", FAILING)
        self.assertEqual(stored["verdicts"], trained["verdicts"])
        self.assertEqual(stored["name"], "monitor_2nd_pump_reference")

    def test_a_missing_sample_is_bad_input(self) -> None:
        lines = FAILING.read_text().splitlines()[:1500]
        lines[100] = "nan,500"
        verdicts = self.json("monitor", "--reference", REFERENCE, "-", stdin="\n".join(lines))["verdicts"]
        self.assertEqual([item["verdict"] for item in verdicts[:2]], ["bad_input", "same"])
        self.assertIn("line 101", self.error("monitor", "--train", self.write("gap.csv", "\n".join(lines))))

    def test_people_get_the_delay_and_runs_of_verdicts(self) -> None:
        text = self.output("monitor", "--train", PUMP, FAILING)
        self.assertRegex(text, r"Delay: +\d+ samples")
        self.assertRegex(text, r"bad_input +[\d.]+ +stuck")
        self.assertLess(len(text.splitlines()), 15)

    def test_too_little_data_says_how_much_more_and_keeps_the_old_header(self) -> None:
        self.assertRegex(self.error("monitor", "--train", FAILING, "--emit", self.write("a.hpp", "old")), r"\d+ more")
        self.assertEqual((self.folder / "a.hpp").read_text(), "old")

    def test_mistakes(self) -> None:
        self.assertIn("--train", self.error("monitor", FAILING))
        self.assertIn("another order", self.error("monitor", "--reference", REFERENCE, "-", stdin="y,x\n1,2\n"))
        self.assertIn("3 channels", self.error("monitor", "--reference", REFERENCE, "-", stdin="1,2,3\n"))
        self.assertIn("cannot be tuned", self.error("monitor", "--reference", REFERENCE, "--false-alarms", 0.1))
        self.assertIn("pump.csv: this is not", self.error("monitor", "--reference", PUMP))
