"""From a language.toml to a build folder. A tier whose inputs are unchanged is taken from the earlier build."""

import gc
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from fstmorph.compiler import openfst
from fstmorph.compiler.cascade import CompiledTier
from fstmorph.compiler.child import Child, in_children
from fstmorph.compiler.toolchain import compile_rules
from fstmorph.core.formats import SPELLING_FILE
from fstmorph.core.fst import Fst
from fstmorph.core.tiers import BUILT, GUESSED, LISTED, RESPELLED, SOUNDS_LIKE, Tier
from fstmorph.errors import InputError, ModelError
from fstmorph.language import Language, load_language
from fstmorph.learn.compounds import learn_compounding
from fstmorph.learn.rules.record import RECORD_FILE
from fstmorph.pipeline.fingerprints import fingerprint, language_fingerprint
from fstmorph.pipeline.folder import Build, check_destination, read_build, write_build
from fstmorph.pipeline.language_tiers import LanguageTiers
from fstmorph.pipeline.sources import file_hash
from fstmorph.pipeline.vocabulary import gather
from fstmorph.progress import step
from fstmorph.runtime.locations import builds_folder

RECORDING = "Recording the rules"


class Job(NamedTuple):
    role: str
    tier: Tier
    compile: Callable[[LanguageTiers], CompiledTier]
    rule_file: str = ""

    @property
    def name(self) -> str:
        return f"{self.tier.name} tier of the {self.role}"


def build_language(code_or_path: str, folder: Path | None = None) -> Path:
    language = load_language(code_or_path)
    folder = folder or builds_folder() / language.code
    check_destination(folder)
    rule_files = language.grammar.spelling, language.grammar.patterns, language.sounds.rules
    spelling, patterns, sounds = (_rules(language, name) for name in rule_files)
    jobs = _jobs(language)
    settings = msgspec.to_builtins(language, enc_hook=lambda _: None)
    del settings["folder"]
    words = language_fingerprint(language, json.dumps(settings), LanguageTiers.__module__)
    del settings["sources"]
    settings["fingerprints"] = {
        job.name: fingerprint(words, [language.folder / job.rule_file] if job.rule_file else []) for job in jobs
    }

    done, notes = _reusable(folder, jobs, settings["fingerprints"])
    # The later tiers take longest, so they start first.
    if due := sorted((job for job in jobs if job not in done), key=lambda job: -job.tier.weight):
        steps: dict[str, Callable[[LanguageTiers], Any]] = {f"Compiling the {job.name}": job.compile for job in due}
        if RECORD_FILE not in notes:
            steps[RECORDING] = LanguageTiers.record
        results = _run(steps, language, spelling, patterns, sounds)
        done |= zip(due, results.values(), strict=False)
        notes = {RECORD_FILE: notes.get(RECORD_FILE) or results[RECORDING]}
        notes |= {SPELLING_FILE: openfst.dumps(spelling)} if spelling else {}
        analyser, generator = ([done[job] for job in jobs if job.role == role] for role in ("analyser", "generator"))
        write_build(folder, Build(analyser, generator, _credits(language), settings, notes))
    return folder


def _jobs(language: Language) -> list[Job]:
    grammar = language.grammar
    respelled = Job("analyser", RESPELLED, LanguageTiers.respelled_analyser, grammar.spelling)
    return [
        Job("analyser", LISTED, LanguageTiers.listed_analyser, grammar.patterns),
        *([respelled] if grammar.spelling else []),
        Job("analyser", BUILT, LanguageTiers.built_analyser, grammar.spelling),
        *([Job("analyser", SOUNDS_LIKE, LanguageTiers.sounds_like_analyser)] if language.sounds.rules else []),
        Job("analyser", GUESSED, LanguageTiers.guessed_analyser),
        Job("generator", LISTED, LanguageTiers.listed_generator, grammar.patterns),
        Job("generator", BUILT, LanguageTiers.built_generator),
        Job("generator", GUESSED, LanguageTiers.guessed_generator),
    ]


def _rules(language: Language, name: str) -> Fst | None:
    if not name:
        return None
    if not (path := language.folder / name).is_file():
        raise InputError(f"The rule file {path} is missing. Correct its name in language.toml.")
    return Child(compile_rules, path).result()


def _reusable(
    folder: Path, jobs: list[Job], fingerprints: dict[str, str]
) -> tuple[dict[Job, CompiledTier], dict[str, bytes]]:
    """The earlier build's tiers that still hold, and its notes if any does, since then the words are the same."""
    try:
        earlier = read_build(folder)
    except ModelError:
        return {}, {}
    unchanged = [
        job for job in jobs if earlier.settings.get("fingerprints", {}).get(job.name) == fingerprints[job.name]
    ]
    tiers = {job: tier for job in unchanged for tier in getattr(earlier, job.role) if tier.name == job.tier.name}
    return tiers, earlier.notes if tiers else {}


def _run(steps: dict[str, Callable[[LanguageTiers], Any]], language: Language, *rules: Fst | None) -> dict[str, Any]:
    # The vocabulary is millions of objects with no cycles. Searching them would also copy them into each child.
    gc.disable()
    try:
        vocabulary = gather(language)
        if not vocabulary.listed:
            raise InputError(f"{language.folder / 'language.toml'} gives no words. Add a source or a word list.")
        with step("Learning compounds"):
            tables = [table for table in vocabulary.tables if table.lemma not in vocabulary.caseless]
            compounding = learn_compounding(tables, vocabulary.listed, language)
        tiers = LanguageTiers(language, vocabulary, compounding, *rules)
        return in_children({name: partial(compile_step, tiers) for name, compile_step in steps.items()})
    finally:
        gc.enable()


def _credits(language: Language) -> list[dict[str, Any]]:
    return [
        {
            "name": source.name,
            "version": source.version,
            "sha256": source.sha256 or file_hash(language.folder / source.path),
            "licence": source.licence,
            "credit": source.credit,
        }
        for source in language.sources
    ] + [{"name": path.name, "sha256": file_hash(path)} for path in language.word_lists]
