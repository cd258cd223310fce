"""Compiles the hot loops with Cython, and ships the language definitions inside the package."""

import os
from multiprocessing import get_start_method
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

HOT_MODULES = [
    path for path in sorted(Path("fstmorph").rglob("*.py")) if "\nimport cython\n" in path.read_text("utf-8")
]
# build/ holds analysers only.
SCRATCH = ".cache/setuptools"


class BuildWithLanguages(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            for folder in ("grammars", "lexicons"):
                self.copy_tree(folder, str(Path(self.build_lib, "fstmorph", folder)))


setup(
    ext_modules=cythonize(
        # Without debugging information, the modules compile sooner and are a fraction of the size.
        [Extension(".".join(p.with_suffix("").parts), [str(p)], extra_compile_args=["-g0"]) for p in HOT_MODULES],
        build_dir=f"{SCRATCH}/c",
        # Where workers are spawned and not forked, they would run this file again.
        nthreads=os.cpu_count() if get_start_method() == "fork" else 0,
        compiler_directives={"language_level": 3, "boundscheck": False, "wraparound": False, "cdivision": True},
    ),
    cmdclass={"build_py": BuildWithLanguages},
    options={"build": {"build_base": SCRATCH}, "build_ext": {"parallel": os.cpu_count()}},
)
