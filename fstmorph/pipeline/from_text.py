"""From raw text or a list of words to a segmenter, a stemmer and an analyser."""

import gc
from collections.abc import Sequence

from fstmorph.compiler.child import Child
from fstmorph.core.contexts import NEARBY, Contexts
from fstmorph.core.declared import Paradigm
from fstmorph.core.findings import FINDINGS_FILE, Collected, Findings, ListedSignature, Node, write_findings
from fstmorph.learn.classes.categories import collapse
from fstmorph.learn.classes.manifold import word_manifold
from fstmorph.learn.classes.vectors import word_vectors
from fstmorph.learn.conflation import Guidance, conflate, conflate_by_stems, gather_evidence
from fstmorph.learn.conflation.declared import CollectedTable, collect_tables
from fstmorph.learn.conflation.evidence import Vectors
from fstmorph.learn.conflation.lexemes import Lexeme, find_lexemes
from fstmorph.learn.conflation.vocabulary import Vocabulary
from fstmorph.learn.signatures import Signatures, learn_signatures
from fstmorph.pipeline.folder import Build
from fstmorph.pipeline.segmenter import learn_segmentation, segmenter_files
from fstmorph.pipeline.text_tiers import text_tiers
from fstmorph.pipeline.user_sources import Sources
from fstmorph.progress import step
from fstmorph.readers.patterns import read_patterns


def compile_text(sources: Sources) -> Build:
    # A child gives back the memory that learning took.
    vocabulary, lexemes, notes = Child(_learned, sources).result()
    settings = {"learner": sources.learner or "signatures and morphs"}
    return Build(*text_tiers(lexemes, vocabulary, sources), sources.records, settings, notes)


def _learned(sources: Sources) -> tuple[Vocabulary, list[Lexeme], dict[str, bytes]]:
    # Millions of small objects are made, with no cycles.
    gc.disable()
    paradigms = [paradigm for path in sources.patterns for paradigm in read_patterns(path)]
    seen = Vocabulary(sources.counts)
    given = {word.lower(): tuple(map(str.lower, morphs)) for word, morphs in sources.segmentations.items()}
    with step("Finding signatures"):
        signatures = learn_signatures(seen.counts, given)
    tables = collect_tables(paradigms, seen.counts)
    unseen = {form: 1 for table in tables for form in table.forms if form not in seen.counts}
    vocabulary = Vocabulary({**unseen, **sources.counts}) if unseen else seen
    words = vocabulary.words
    headwords = {lemma.text.lower() for lemma in sources.lemmas} | {table.forms[0] for table in tables}
    guidance = Guidance(headwords, [table.forms for table in tables], given)

    def study_words() -> tuple[bytes, Vectors | None]:
        vectors = _vectors(sources.contexts, words)
        return write_findings(_findings(signatures, vocabulary, vectors, paradigms, tables)), vectors

    studying = Child(study_words)
    segmentation = learn_segmentation(sources, signatures.cuts())
    findings, vectors = studying.result()
    with step("Comparing the words"):
        # Beside the work of another process, this would add too much to the peak of memory.
        evidence = None if sources.learner else gather_evidence(vocabulary, signatures, vectors, guidance)
    compiling = Child(segmenter_files, segmentation)
    with step("Finding the forms of each word"):
        stems = signatures.stems(words) if sources.learner == "signatures" else list(map(segmentation.root, words))
        classes = conflate(words, evidence, stems, guidance) if evidence else conflate_by_stems(words, stems, guidance)
        lexemes = find_lexemes(classes, vocabulary.counts, headwords)
    return vocabulary, lexemes, {FINDINGS_FILE: findings, **compiling.result()}


def _vectors(contexts: Contexts | None, words: Sequence[str]) -> Vectors | None:
    if contexts is None:
        return None
    rows = contexts.rows(words)
    return Vectors(meaning=word_vectors(rows[:, NEARBY:]), use=word_vectors(rows[:, :NEARBY]))


def _findings(
    signatures: Signatures,
    vocabulary: Vocabulary,
    vectors: Vectors | None,
    paradigms: Sequence[Paradigm],
    tables: Sequence[CollectedTable],
) -> Findings:
    listed = signatures.listed()
    shown = [ListedSignature(list(map(str, patterns)), stems) for patterns, stems in listed]
    collected = {paradigm: Collected(paradigm.name, {}) for paradigm in paradigms}
    for paradigm, forms in tables:
        collected[paradigm].lemmas[forms[0]] = [form for form in forms if form in signatures.counts]
    findings = Findings(list(signatures.sides), shown, [], [], list(collected.values()))
    if vectors and (manifold := word_manifold(vectors.use)):
        words, classes = vocabulary.words, manifold.classes.tolist()
        for word, neighbours in zip(manifold.nodes.tolist(), manifold.neighbours.tolist(), strict=True):
            findings.manifold.append(Node(vocabulary.spelling(words[word]), classes[word], neighbours))
        class_of = {word: number for word, number in zip(words, classes, strict=True) if number >= 0}
        for rows in collapse(signatures, listed, class_of):
            findings.categories.append([[str(pattern or "") for pattern in row] for row in rows])
    return findings
