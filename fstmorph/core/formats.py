"""What a build records about itself, for the runtime to read. docs/formats.md describes it."""

FORMAT_VERSION = 1

ANALYSER_FILE = "analyser.hfstol"
GENERATOR_FILE = "generator.hfstol"
LEXICON_FILE = "lexicon.hfstol"
SEGMENTER_FILE = "segmenter.hfstol"
PHONETISER_FILE = "phonetiser.hfstol"
WEIGHTS_FILE = "phonetiser.weights"
OLD_SPELLINGS_FILE = "old-spellings.bin"
MANIFEST_FILE = "manifest.json"
# The compiled spelling rules stay with a build, for the words that `--base` adds.
SPELLING_FILE = "spelling.hfst"
# Discovered tables are there to be corrected, so they need not match the manifest.
EDITABLE_SUFFIX = ".tsv"
# This is in a build's folder while the new files that it holds take the place of the old ones.
PENDING_FOLDER = ".fstmorph-pending"

# The first line of a gold file, before its version.
GOLD_HEADING = "# fstmorph gold"
GOLD_VERSION = 1

# Properties in the HFST header of each transducer.
VERSION_PROPERTY = "fstmorph-format"
TIER_PROPERTY = "fstmorph-tier"
ROLE_PROPERTY = "fstmorph-role"
TAIL_PROPERTY = "fstmorph-tail"
FOLLOWING_PROPERTY = "fstmorph-following"
