"""python benchmarks/speed.py [SECTION ...]: lsrl beside its peers, in one run. Above 1×, lsrl is faster."""

import compileall
import contextlib
import sys
import tempfile
from pathlib import Path

import features
import from_files
import in_memory

import lsrl

SECTIONS = {
    section.__name__: section
    for section in (
        in_memory.core,
        in_memory.forms,
        in_memory.models,
        in_memory.wide,
        in_memory.categories,
        in_memory.errors,
        in_memory.groups,
        in_memory.features,
        from_files.reading,
        from_files.startup,
        from_files.large_files,
        from_files.memory,
        features.interfaces,
    )
}


def main():
    chosen = sys.argv[1:] or list(SECTIONS)
    if unknown := set(chosen) - set(SECTIONS):
        sys.exit(f"No section {', '.join(unknown)}. Choose from: {', '.join(SECTIONS)}.")
    compileall.compile_dir(Path(lsrl.__file__).parent, quiet=1)
    print("| Work | lsrl | Each peer's time, over lsrl's |\n|---|--:|---|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in chosen:
            SECTIONS[name]()


if __name__ == "__main__":
    main()
