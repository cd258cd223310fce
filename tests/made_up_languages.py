"""Small regular languages, each with one kind of morphology, to learn from and to test on."""

from random import Random

from fstmorph.core.tables import Table
from fstmorph.core.tags import parse_tags


def table(lemma, **cells):
    """`V_PST="sang"` is the cell V;PST. Variants are separated by a slash."""
    return Table(lemma, {parse_tags(name.replace("_", ";")): tuple(forms.split("/")) for name, forms in cells.items()})


def stem(chance, vowels="aeiou", consonants="dfklmnprst"):
    syllables = [chance.choice(consonants) + chance.choice(vowels) for _ in range(chance.randint(1, 3))]
    return "".join(syllables) + chance.choice(consonants)


def circumfixing(chance):
    root = stem(chance) + chance.choice(["", "", "ier"])
    participle = root + "t" if root.endswith("ier") else f"ge{root}t"
    return table(root + "en", V_NFIN=root + "en", V_PRS=root + "st", V_PST=root + "te", V_PTCP=participle)


def separable(chance):
    root, particle = stem(chance), chance.choice(["ab", "auf", "ein", ""])
    past = f"{root}te {particle}".strip()
    return table(f"{particle}{root}en", V_NFIN=f"{particle}{root}en", V_PST=past, V_PTCP=f"{particle}ge{root}t")


def prefixing(chance):
    root = stem(chance) + "a"
    return table("ku" + root, V_NFIN="ku" + root, V_1_PRS="nina" + root, V_1_PST="nili" + root, V_2_PST="uli" + root)


def infixing(chance):
    root = stem(chance, consonants="bklst")
    return table(root, V_NFIN=root, V_AGFOC=f"{root[0]}um{root[1:]}", V_PFOC=f"{root[0]}in{root[1:]}")


def harmonising(chance):
    """The vowel that decides may lie any distance from the end."""
    vowels, a = chance.choice([("aou", "a"), ("äöy", "ä")])
    root = stem(chance, vowels) + "".join(chance.choice(["ik", "el", "is", "et"]) for _ in range(chance.randint(0, 4)))
    return table(root + "i", N_NOM=root + "i", N_ESS=f"{root}iss{a}", N_ABL=f"{root}ilt{a}", N_GEN=root + "in")


def cyrillic(chance):
    root = stem(chance, "аоуие", "дклмнпрст")
    if chance.random() < 0.5:
        return table(root + "а", N_FEM_NOM=root + "а", N_FEM_ACC=root + "у", N_FEM_INS=root + "ой")
    return table(root, N_MASC_NOM=root, N_MASC_ACC=root, N_MASC_INS=root + "ом")


def phrasal(chance):
    root, rest = stem(chance), chance.choice(["", "", " up", " " + stem(chance)])
    return table(root + rest, V_NFIN=root + rest, V_PST=f"{root}ed{rest}", V_PRS=f"{root}s{rest}")


def phrases_left_out(chance):
    root, rest = stem(chance), chance.choice(["", "", " " + stem(chance)])
    return table(f"{root}aa{rest}", V_1=root + "an", V_2=root + "at", V_3=root + "aa")


LANGUAGES = [circumfixing, separable, prefixing, infixing, harmonising, cyrillic, phrasal, phrases_left_out]


def tables_of(language, count, seed=0):
    chance, found = Random(seed), {}
    while len(found) < count:
        made = language(chance)
        found[made.lemma] = made
    return list(found.values())


def rows(tables):
    cells = [(t.lemma, form, ";".join(tags)) for t in tables for tags, forms in t.cells.items() for form in forms]
    return "".join("\t".join(row) + "\n" for row in cells)


def verbs():
    """Weak and strong German verbs, as infinitive, past and participle."""
    weak = ["sag", "mach", "lach", "hol", "kauf", "leb", "lob", "spiel", "wohn", "hör", "hak", "blink", "düng", "such"]
    return [
        *(table(f"{root}en", V_NFIN=f"{root}en", V_PST=f"{root}te", V_PTCP=f"ge{root}t") for root in weak),
        *(table(f"{s}ingen", V_NFIN=f"{s}ingen", V_PST=f"{s}ang", V_PTCP=f"ge{s}ungen") for s in ["s", "kl", "spr"]),
        *(table(f"{s}eiben", V_NFIN=f"{s}eiben", V_PST=f"{s}ieb", V_PTCP=f"ge{s}ieben") for s in ["bl", "schr"]),
    ]
