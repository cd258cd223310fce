"""From a user's inflection tables to a build folder."""

from pathlib import Path

from fstmorph.compiler.cascade import analyser_tier, generator_tier
from fstmorph.compiler.child import Child
from fstmorph.compiler.lexicon import compile_generator, compile_lexicon
from fstmorph.core.tables import Entry
from fstmorph.core.tiers import LISTED
from fstmorph.pipeline.folder import Build, check_destination, write_build
from fstmorph.pipeline.sources import file_hash
from fstmorph.readers.tables import read_tables


def build_from_tables(paths: list[Path], folder: Path) -> None:
    tables = [table for path in paths for table in read_tables(path)]
    check_destination(folder)
    entries = [
        Entry(table.lemma, form, tags, rank)
        for table in tables
        for tags, forms in table.cells.items()
        for rank, form in enumerate(forms)
    ]
    analyser = Child(lambda: analyser_tier(LISTED, compile_lexicon(entries)))
    generator = Child(lambda: generator_tier(LISTED, compile_generator(entries)))
    sources = [{"name": path.name, "kind": "tables", "sha256": file_hash(path)} for path in paths]
    write_build(folder, Build([analyser.result()], [generator.result()], sources, {}))
