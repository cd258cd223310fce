"""Fuzzes the compiled code under AddressSanitizer, in a scratch copy of the package. See docs/fuzzing.md."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import chdir
from hashlib import sha256
from pathlib import Path

import atheris
from Cython.Build import cythonize
from Cython.Build.Dependencies import create_dependency_tree
from seeds import write_seeds
from setuptools import Extension

HERE = Path(__file__).absolute().parent
PACKAGE = HERE.parent / "fstmorph"
# The functions of targets.py, each with the size of its longest input.
TARGETS = {"reader": 65536, "hfstol": 65536, "arcs": 256, "text": 4096, "sentences": 2048, "words": 2048}
TARGETS |= {"weights": 8192, "spellings": 32768, "blocks": 99}
INSTRUMENTED = ["core/*.py", "runtime/**/*.py", "workbench/paths.py", "integrations/*.py", "search/loops.py"]
# ASan can't see past a list's last item, or from one array of an object into the next. The two bounds checks can.
DIRECTIVES = {"language_level": 3, "boundscheck": True, "wraparound": False, "cdivision": True}
CLANG = ["clang", "-shared", "-fPIC", "-O1", "-gline-tables-only", "-fwrapv", "-DNDEBUG", "-w"]
CLANG += ["-fsanitize=address,fuzzer-no-link,array-bounds", "-fsanitize-trap=array-bounds"]
CLANG += ["-fno-sanitize-coverage=trace-cmp,stack-depth", "-I" + sysconfig.get_paths()["include"]]
# Each as a power of two. Short inputs then fill every buffer, and ASan has less memory to set up for each model.
SMALL_LIMITS = {
    "search.pxd": {"MAX_PATHS": 6, "MAX_STEPS": 15},
    "search.py": {"PLAIN_STEPS": 10, "MAX_EFFORT": 18, "MAX_FLAG_VALUES": 12, "VISIT_SLOTS": 16},
    "lookup.py": {"MAX_READING_BYTES": 11, "MAX_SPELLING_EFFORT": 17},
    "cache.py": {"SLOT_BITS": 3, "MEMO_BYTES": 12},
    "stemmer.py": {"CHUNK_BYTES": 10, "ROUND_CHUNKS": 1},
    "tokens.py": {"BYTES_AHEAD": 6},
    "lemmas.py": {"MAX_WAITING": 2},
    "spellings/prefixes.py": {"NUMBER_BITS": 3, "MAX_PREFIXES": 8, "ROOM_FOR_A_WORD": 6},
}
HANG_SECONDS = 60


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=60, help="for each target (default: 60)")
    parser.add_argument("--folder", type=Path, default=HERE.parent / ".cache/fuzz", help="for the copy and the inputs")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one input, with its TARGET")
    parser.add_argument("--real-limits", action="store_true", help="keep the sizes of the search's buffers and caches")
    options = parser.parse_args()
    if not TARGETS.keys() >= {*options.targets} or (options.replay and len(options.targets) != 1):
        parser.error(f"the targets are {', '.join(TARGETS)}, and --replay takes one")
    if not shutil.which("clang"):
        parser.error("this needs clang: apt-get install clang")
    folder = options.folder.absolute()
    instrument(folder, {} if options.real_limits else SMALL_LIMITS)
    if not (folder / "seeds").exists():
        write_seeds(folder)
    if options.replay:
        return subprocess.run(**_harness(folder, options.targets[0], options.replay.absolute())).returncode
    print("| target | inputs | edges covered | result |\n|---|---:|---:|---|", flush=True)
    passed = [fuzz(folder, target, options.seconds) for target in options.targets or TARGETS]
    return int(not all(passed))


def instrument(folder: Path, limits: dict[str, dict[str, int]]) -> None:
    """Copy the package, and compile the modules under test. The others keep their ordinary builds."""
    copy, compiled = folder / "fstmorph", folder / "compiled"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for name, powers in limits.items():
        _set_limits(copy / "runtime" / name, powers)
    compiled.mkdir(exist_ok=True)
    with chdir(folder):
        for path in sorted(path for pattern in INSTRUMENTED for path in Path("fstmorph").glob(pattern)):
            if b"\nimport cython\n" not in path.read_bytes():
                continue
            if not (module := compiled / f"{_fingerprint(path)}.so").exists():
                print(f"Compiling {path}", file=sys.stderr)
                extension = Extension(".".join(path.with_suffix("").parts), [str(path)])
                (translated,) = cythonize([extension], quiet=True, force=True, compiler_directives=DIRECTIVES)
                subprocess.run([*CLANG, *translated.sources, "-o", module], check=True)
            shutil.copy(module, path.with_suffix(sysconfig.get_config_var("EXT_SUFFIX")))


def _set_limits(path: Path, powers: dict[str, int]) -> None:
    source = path.read_text("utf-8")
    for name, power in powers.items():
        source, count = re.subn(rf"(?m)^( *{name} = (?:.*, )?)[\d <]+", rf"\g<1>{1 << power}", source)
        if count != 1:
            sys.exit(f"{path.name} no longer defines {name}. Bring SMALL_LIMITS up to date.")
    path.write_text(source, "utf-8")


def _fingerprint(module: Path) -> str:
    sources = sorted(Path(name).read_bytes() for name in create_dependency_tree().all_dependencies(str(module)))
    return sha256(repr((sources, DIRECTIVES, CLANG)).encode()).hexdigest()


def fuzz(folder: Path, target: str, seconds: int) -> bool:
    """Print the target's row, and say whether it passed. Inputs that reach new code are kept for the next run."""
    corpus, log = folder / "corpus" / target, folder / f"{target}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", f"-max_len={TARGETS[target]}", f"-artifact_prefix={folder}/{target}-"]
    with log.open("wb") as file:
        harness = _harness(folder, target, *flags, "-print_final_stats=1", corpus, folder / "seeds" / target)
        passed = not subprocess.run(**harness, stdout=file, stderr=file).returncode
    text = log.read_text(errors="replace")
    inputs, edges = (int([0, *re.findall(rf"{name}: +(\d+)", text)][-1]) for name in ("executed_units", "cov"))
    print(f"| {target} | {inputs:,} | {edges:,} | {'passed' if passed else f'FAILED: see {log}'} |", flush=True)
    return passed


def _harness(folder: Path, target: str, *arguments: object) -> dict:
    environment = {
        "PYTHONPATH": os.pathsep.join([str(folder), *sys.path]),
        # ASan does not see into Python's own pools.
        "PYTHONMALLOC": "malloc",
        "LD_PRELOAD": str(Path(atheris.path(), "asan_with_fuzzer.so")),
        # Python frees little at its exit, and the stack of every allocation would take most of the time.
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:handle_sigill=1:detect_stack_use_after_return=0",
    }
    command = [sys.executable, HERE / "targets.py", target, f"-timeout={HANG_SECONDS}", *arguments]
    return {"args": command, "cwd": folder, "env": os.environ | environment}


if __name__ == "__main__":
    sys.exit(main())
