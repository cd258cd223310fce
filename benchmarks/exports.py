"""Times each export of the German build, and its wheel. Prints a Markdown table.

python benchmarks/exports.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

FSTMORPH = Path(sys.executable).with_name("fstmorph")
COMMANDS = ["export de solr", "export de unimorph", "export de att", "export de pyfoma", "package de"]


def main() -> None:
    print("| command | CPU s | memory MB | file MB |\n|---|--:|--:|--:|")
    for command in COMMANDS:
        with tempfile.TemporaryDirectory() as folder:
            process = subprocess.Popen([FSTMORPH, *command.split(), "-o", f"{folder}/out"], stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"fstmorph {command} failed")
            size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        print(f"| `{command}` | {used.ru_utime + used.ru_stime:.0f} | {used.ru_maxrss / 1e3:.0f} | {size / 1e6:.0f} |")


if __name__ == "__main__":
    main()
