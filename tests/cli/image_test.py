"""The image command."""

import ast
import itertools
import random
import struct

from program import ProgramTest

TYPES = {"|u1": "B", "<u2": "H", "<f8": "d"}


def npy(shape: tuple[int, ...], values: list[float] | list[int], kind: str = "|u1", fortran: bool = False) -> bytes:
    header = repr({"descr": kind, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    data = struct.pack(f"<{len(values)}{TYPES[kind]}", *values)
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


class ImageTest(ProgramTest):
    def images(self, pictures: bytes, *options: object) -> tuple[tuple[int, ...], tuple[float, ...]]:
        self.output("image", self.write("in.npy", pictures), "-o", "out.npy", *options)
        written = (self.folder / "out.npy").read_bytes()
        start = 10 + struct.unpack("<H", written[8:10])[0]
        shape = ast.literal_eval(written[10:start].decode())["shape"]
        return shape, struct.unpack(f"<{(len(written) - start) // 4}f", written[start:])

    def test_a_bar_is_drawn_at_its_birth_and_lifetime(self) -> None:
        # By rows there is the bar [20, 60); by columns the values only rise.
        shape, values = self.images(npy((1, 2, 2), [0, 60, 20, 70]))
        self.assertEqual(shape, (1, 2, 50, 50))
        step = 0.3 / 49 * 255
        self.assertEqual(divmod(values.index(1), 50), (49 - int(40 / step), int(20 / step)))
        self.assertEqual(set(values[2500:]), {0})

    def test_types_orders_and_threads_agree(self) -> None:
        shape = (70, 4, 5, 3)
        levels = random.Random(0).choices(range(100), k=70 * 4 * 5 * 3)
        expected = self.images(npy(shape, levels), "--threads", 1, "--resolution", 40)
        self.assertEqual(expected[0], (70, 6, 40, 40))
        places = itertools.product(*map(range, reversed(shape)))
        turned = [levels[((n * 4 + row) * 5 + column) * 3 + channel] for channel, column, row, n in places]
        for pictures, *options in [
            (npy(shape, turned, fortran=True),),
            (npy(shape, [257 * level for level in levels], "<u2"),),
            (npy(shape, [level / 255 for level in levels], "<f8"),),
            (npy(shape, levels, "<f8"), "--white", 255),
        ]:
            found = self.images(pictures, "--threads", 2, "--resolution", 40, *options)
            self.assertEqual(found[0], expected[0])
            self.assertLess(max(abs(x - y) for x, y in zip(found[1], expected[1])), 1e-6)

    def test_no_pictures(self) -> None:
        self.assertEqual(self.images(npy((0, 8, 8, 3), [])), ((0, 6, 50, 50), ()))

    def test_a_failure_leaves_the_output_as_it_was(self) -> None:
        self.write("out.npy", "before")
        for pictures, words in [
            (npy((99, 1, 1), [0.5] * 98 + [200], "<f8"), "picture 98"),
            (npy((4, 4), [0] * 16), "N x H x W"),
            (npy((1, 3, 20, 20), [0] * 1200), "channels seem to come first"),
            (npy((20, 20, 3), [0] * 1200), "one colour picture"),
            (npy((9, 2, 2), [0] * 8), "cut short"),
        ]:
            message = self.error("image", self.write("in.npy", pictures), "-o", "out.npy")
            self.assertIn(words, message)
            self.assertIn("in.npy", message)
            self.assertEqual((self.folder / "out.npy").read_text(), "before")
