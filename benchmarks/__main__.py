"""Time everything that a reader, an analyst or an author waits for: python -m benchmarks"""

import shutil
import subprocess
import sys
import time

from benchmarks import figures, lab, opening, pages
from tests.browsing import ROOT


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start


def builds():
    command = "jupyter-book", "build", "."
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    print(f"A clean build: {seconds(*command):.0f} s")
    for pattern in "07-*.md", "11-*.md":  # a typical chapter, and the slowest
        chapter = next(ROOT.glob(f"book/{pattern}"))
        chapter.touch()
        print(f"After editing {chapter.name}: {seconds(*command):.1f} s")


def imports():
    peers = "import numpy", "import statsmodels.stats.multitest"
    for code in "import lfdr_lib", "from lfdr_lib import fit", *peers:
        best = min(seconds(sys.executable, "-c", code) for _ in range(5))
        print(f"Start Python and {code}: {1000 * best:.0f} ms")


for title, run in {
    "The build": builds,
    "Importing": imports,
    "Figures": lambda: figures.main([]),
    "Opening a page": opening.main,
    "Pages": pages.main,
    "The lab, in the page": lambda: lab.page([]),
    "The lab, by command": lambda: lab.command([20_000, 1_000_000]),
}.items():
    print(f"\n== {title}", flush=True)
    run()
