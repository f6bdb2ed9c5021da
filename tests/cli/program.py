"""Runs the perdure program as a user would. The environment variable PERDURE holds the command that starts it."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "examples" / "data"
PERDURE = shlex.split(os.environ.get("PERDURE", shlex.quote(str(ROOT / "build" / "release" / "perdure"))))


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, contents: str | bytes) -> str:
        (self.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def start(self, *words: object, stdin: str | bytes = b"") -> subprocess.CompletedProcess[bytes]:
        piped = stdin.encode() if isinstance(stdin, str) else stdin
        return subprocess.run([*PERDURE, *map(str, words)], input=piped, capture_output=True, cwd=self.folder)

    def output(self, *words: object, stdin: str | bytes = b"") -> str:
        """The standard output of a run that must succeed."""
        run = self.start(*words, stdin=stdin)
        self.assertEqual(run.returncode, 0, run.stderr.decode(errors="replace"))
        return run.stdout.decode()

    def json(self, *words: object, stdin: str | bytes = b"") -> Any:
        return json.loads(self.output(*words, "--json", stdin=stdin))

    def error(self, *words: object, stdin: str | bytes = b"") -> str:
        """The message of a run that must fail with status 1 and print no result."""
        run = self.start(*words, stdin=stdin)
        message = run.stderr.decode(errors="replace")
        self.assertEqual((run.returncode, run.stdout), (1, b""), message)
        return message
