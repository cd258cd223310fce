"""What speed.py times. A job is a shell command that reads $IN, which is also its standard input."""

from shlex import quote
from typing import NamedTuple


class Job(NamedTuple):
    """`before` is not timed. A job that prints `seconds N` last is timed by that, without the start of Python."""

    name: str
    source: str
    ours: str
    peer_name: str = ""
    peer: str = ""
    before: str = ""


def command(arguments: str, source: str, *peer: str, note: str = "", **more: str) -> Job:
    name = arguments.partition(" $")[0].partition(" -o")[0]
    return Job(f"`{name}`{note and ', '}{note}", source, f"fstmorph {arguments}", *peer, **more)


def python(statement: str, imports: str = "fstmorph") -> str:
    script = (
        f"import sys, time, {imports}; text = sys.stdin.read(); words = text.splitlines()\n"
        f"start = time.perf_counter()\n{statement}\nprint('seconds', time.perf_counter() - start, file=sys.stderr)"
    )
    return f"python -c {quote(script)}"


def call(name: str, expression: str, source: str, *peer: str) -> Job:
    return Job(f"`.{name}`", source, python(f"de = fstmorph.load('de')\n{expression}"), *peer)


def http(name: str, request: str, source: str) -> Job:
    client = "import os; api = httpx.Client(base_url=os.environ['API'], trust_env=False); start = time.perf_counter()"
    return Job(f"HTTP `{name}`", source, python(f"{client}\n{request}", "httpx"))


def hfst(path: str) -> tuple[str, str]:
    return "hfst-lookup", f"hfst-lookup -q -C priority-union {path}"


def snowball(language: str, source: str = "$IN") -> tuple[str, str]:
    return "stemwords", f"stemwords -l {language} -i {source}"


def pystemmer(expression: str) -> tuple[str, str]:
    return "PyStemmer", python(f"de = Stemmer.Stemmer('german')\n{expression}", "Stemmer")


def each(expression: str) -> str:
    return f"for word in words: {expression}"


HFST_MODULE = (
    "hfst module",
    python(
        "import os; stream = hfst.HfstInputStream(os.environ['DE'] + '/analyser.hfstol'); tiers = list(stream)\n"
        + each("any(tier.lookup(word) for tier in tiers)"),
        "hfst",
    ),
)
BUILDS = {code: f"test -d {code} || fstmorph build --words {code}-counts-30k.large -o {code}" for code in ("fi", "ar")}
ARABIC_TABLES = "test -d tables || fstmorph build --tables ar-tables-100.large -o tables"
OWN_BUILD = "test -d $IN.build || fstmorph build --words $IN -o $IN.build"
INDEX = "test -f $IN.db || fstmorph index de $IN -o $IN.db"

JOBS = [
    command("stem de", "de-10M", *snowball("german")),
    command("stem de", "prose-10M", *snowball("german", "de-10M.$SIZE"), note="running text"),
    command("stem de", "fi-5M", *snowball("german"), note="unknown words"),
    command("stem ./fi", "fi-5M", *snowball("finnish"), before=BUILDS["fi"]),
    command("stem ./ar", "ar-5M", *snowball("arabic"), before=BUILDS["ar"]),
    command("analyse $DE/lexicon.hfstol", "types-250k", "flookup", "flookup $DE/lexicon.foma", note="lexicon"),
    command("analyse de", "types-50k", *hfst("$DE/analyser.hfstol")),
    command("analyse de", "fi-types-50k", *hfst("$DE/analyser.hfstol"), note="unknown words"),
    command("analyse ./ar", "ar-types-50k", *hfst("ar/analyser.hfstol"), before=BUILDS["ar"]),
    command("analyse de --format conllu", "prose-1M"),
    command("generate de", "analyses-50k", *hfst("$DE/generator.hfstol")),
    command("inflect de", "cells-50k", "hfst-lookup", hfst("$DE/generator.hfstol <analyses-50k.$SIZE")[1]),
    command("inflect de", "lemmas-5k", note="whole tables"),
    command("complete ./tables", "ar-gaps-100", before=ARABIC_TABLES),
    command("segment de", "types-50k"),
    command("segment ./fi", "fi-types-50k", *hfst("fi/segmenter.hfstol"), before=BUILDS["fi"]),
    command("conflate de", "types-250k"),
    command("phonetise de", "types-5k", "espeak-ng", "espeak-ng -q --ipa -v de"),
    command("normalise de", "types-50k"),
    command("count de", "prose-10M"),
    command("coverage de", "prose-1M"),
    command("diff de $DE/lexicon.hfstol", "prose-1M"),
    command("explain de $(cat)", "types-100"),
    command("index de $IN -o $IN.db", "prose-1M", before="rm -f $IN.db*"),
    command("search $IN.db --lemma Haus --limit 50", "prose-1M", before=INDEX),
    command("learn $IN.memory $IN", "dated-1M", before="rm -f $IN.memory"),
    command("build --words $IN -o out", "fi-counts-30k"),
    command("build --corpus $IN -o out", "prose-1M"),
    command("build --tables $IN -o out", "fi-tables-1k"),
    command("build --pronunciations $IN -o out", "sounds-10k"),
    command("build --spellings $IN -o out", "spellings-50k"),
    command("evaluate ./tables --test $IN", "ar-tables-100", before=ARABIC_TABLES),
    command("paradigms check", "fi-tables-1k"),
    command("paradigms classes", "fi-tables-1k"),
    command("signatures $IN.build", "fi-counts-30k", before=OWN_BUILD),
    command("classes $IN.build", "chapters-1M", before=OWN_BUILD.replace("--words", "--corpus")),
    command("package $IN.build --name fi --licence $IN -o out", "fi-counts-30k", before=OWN_BUILD),
    command("test $DE/analyser.hfstol $IN", "tests-5k"),
    command("export de solr --no-lexicon --words $IN", "types-50k"),
    call("stem_words", "de.stem_words(words)", "de-10M", *pystemmer("de.stemWords(words)")),
    call("stem", each("de.stem(word)"), "de-10M", *pystemmer(each("de.stemWord(word)"))),
    call("stem_text", "de.stem_text(text)", "prose-10M", *pystemmer("de.stemWords(text.split())")),
    call("tokens", "de.tokens(text)", "prose-1M"),
    call("analyse", each("de.analyse(word)"), "types-50k", *HFST_MODULE),
    call("generate", each("de.generate(*word.split('\\t\\t'))"), "cells-50k"),
    call("inflect", each("de.inflect(word)"), "lemmas-5k"),
    call("segment", each("de.segment(word)"), "types-50k"),
    call("segmentations", each("de.segmentations(word)"), "types-50k"),
    call("conflate", "de.conflate(words)", "types-250k"),
    call("phonetise", each("de.phonetise(word)"), "types-50k"),
    call("pronunciations", each("de.pronunciations(word)"), "types-5k"),
    call("normalise", each("de.normalise(word)"), "types-50k"),
    call("normalise_words", "de.normalise_words(words)", "types-50k"),
    http("analyse", "api.post('analyse', json={'text': text}).raise_for_status()", "types-5k"),
    http("table", "for word in words[::10]: api.get('table', params={'lemma': word}).raise_for_status()", "lemmas-5k"),
    http("path", "for word in words[::10]: api.get('path', params={'word': word}).raise_for_status()", "types-5k"),
]
