"""From what a user gives `build` to a build folder: first the words, and then their sounds and old spellings.

Each stage is imported when it is needed, since together they take a second to load.
"""

from pathlib import Path

from fstmorph.pipeline.folder import Build, check_destination, read_manifest, write_build
from fstmorph.pipeline.from_few_tables import forget_progress
from fstmorph.pipeline.user_sources import Sources
from fstmorph.runtime.locations import locate


def build_from_sources(sources: Sources, folder: Path) -> None:
    check_destination(folder)
    in_place = sources.base and locate(sources.base).resolve() == folder.resolve()
    extends = read_manifest(folder) if in_place else None
    build = _words(sources, folder)
    if sources.pronunciations:
        from fstmorph.pipeline.phonetiser import with_phonetiser

        build = with_phonetiser(build, sources)
    if sources.pronunciations or sources.sound_rules:
        from fstmorph.pipeline.sounds_like import with_sounds_like

        build = with_sounds_like(build, sources)
    if sources.spellings:
        from fstmorph.pipeline.spellings import with_spellings

        build = with_spellings(build, sources)
    write_build(folder, build, extends)
    forget_progress(folder)


def _words(sources: Sources, folder: Path) -> Build:
    if sources.base:
        from fstmorph.pipeline.from_base import extended

        return extended(sources)
    if sources.grammars:
        from fstmorph.pipeline.from_grammar import compile_grammar

        return compile_grammar(sources)
    if sources.tables:
        from fstmorph.pipeline.from_tables import compile_tables

        return compile_tables(sources, folder)
    if sources.counts:
        from fstmorph.pipeline.from_text import compile_text

        return compile_text(sources)
    from fstmorph.pipeline.from_bare_words import compile_bare_words

    return compile_bare_words(sources)
