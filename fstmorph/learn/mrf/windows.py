"""What a transducer sees from one state: windows on the lemma and on its own output.

On the way from `talo` to `talossa`, with `ss` written, `inserted` is `ss`, `left2` is `lo` and `harmony`
is that of `o`. The last of these chooses `a` over `ä`. templates.py joins the atoms into features.
"""

import cython
from cython.cimports.fstmorph.learn.mrf.edits import Alphabet, Edit, span

# In the order that `describe` fills them in.
ATOMS = """
    left1 left2 left3 left5 right1 right2 right3 out1 out2 out3 out5 end1 end2 begin2 begin3 rest deleted
    inserted lemma left_shape right_shape rest_shape shape1 out_shape2 out_shape3 inserted_shape vowel vowels2
    source_vowels next_vowel final_vowel harmony position at_end to_end from_start syllables_before
    syllables_after words_before words_after deleting written last_change doubled capital end4
    right5 next_harmony out_pattern doubled_next next_shape
""".split()  # noqa: SIM905
LONGEST_REST = cython.declare(cython.int, 7)


def describe(edit: Edit, alphabet: Alphabet, atoms: cython.p_ulonglong) -> cython.void:
    """A value for each of ATOMS. `left` ends where the open change began, and `end` and `rest` stop at a space."""
    source: str = edit.source
    output: str = edit.output
    size: cython.int = len(output)
    at: cython.int = edit.position
    start: cython.int = edit.start
    word_end: cython.int = at
    while word_end < len(source) and source[word_end] != " ":
        word_end += 1
    word_start: cython.int = start
    while word_start and source[word_start - 1] != " ":
        word_start -= 1
    near_end: cython.bint = word_end - at <= LONGEST_REST
    atoms[0] = span(source, start - 1, start)  # left1
    atoms[1] = span(source, start - 2, start)  # left2
    atoms[2] = span(source, start - 3, start)  # left3
    atoms[3] = span(source, start - 5, start)  # left5
    atoms[4] = span(source, at, at + 1)  # right1
    atoms[5] = span(source, at, at + 2)  # right2
    atoms[6] = span(source, at, at + 3)  # right3
    atoms[7] = span(output, size - 1, size)  # out1
    atoms[8] = span(output, size - 2, size)  # out2
    atoms[9] = span(output, size - 3, size)  # out3
    atoms[10] = span(output, size - 5, size)  # out5
    atoms[11] = span(source, word_end - 1, word_end)  # end1
    atoms[12] = span(source, word_end - 2, word_end)  # end2
    atoms[13] = span(source, 0, 2)  # begin2
    atoms[14] = span(source, 0, 3)  # begin3
    atoms[15] = span(source, at, word_end + 1) if near_end else 0  # rest
    atoms[16] = span(source, start, at)  # deleted
    atoms[17] = span(output, size - edit.inserted, size)  # inserted
    atoms[18] = span(source, 0, len(source))  # lemma
    atoms[19] = shapes(source, start - 3, start, alphabet, False)  # left_shape
    atoms[20] = shapes(source, at, at + 3, alphabet, False)  # right_shape
    atoms[21] = shapes(source, at, word_end + 1, alphabet, False) if near_end else 0  # rest_shape
    atoms[22] = shapes(output, size - 1, size, alphabet, False)  # shape1
    atoms[23] = shapes(output, size - 2, size, alphabet, True)  # out_shape2
    atoms[24] = shapes(output, size - 3, size, alphabet, True)  # out_shape3
    atoms[25] = shapes(output, size - edit.inserted, size, alphabet, True)  # inserted_shape
    atoms[26] = vowels(output, size - 1, -1, 1, alphabet)  # vowel
    atoms[27] = vowels(output, size - 1, -1, 2, alphabet)  # vowels2
    atoms[28] = vowels(source, start - 1, -1, 2, alphabet)  # source_vowels
    atoms[29] = vowels(source, at, 1, 1, alphabet)  # next_vowel
    atoms[30] = vowels(source, word_end - 1, -1, 1, alphabet)  # final_vowel
    atoms[31] = harmony(output, size - 1, -1, alphabet)  # harmony
    atoms[32] = at  # position
    atoms[33] = 2 if at == word_end else start == word_start  # at_end
    atoms[34] = min(word_end - at, LONGEST_REST)  # to_end
    atoms[35] = min(start - word_start, 5)  # from_start
    atoms[36] = min(syllables(source, word_start, start, alphabet), 4)  # syllables_before
    atoms[37] = min(syllables(source, at, word_end, alphabet), 4)  # syllables_after
    atoms[38] = word_start > 0  # words_before
    atoms[39] = word_end < len(source)  # words_after
    atoms[40] = start < at  # deleting
    atoms[41] = edit.inserted  # written
    atoms[42] = edit.last_change  # last_change
    atoms[43] = 0 < at < len(source) and source[at] == source[at - 1]  # doubled
    atoms[44] = len(source) > 0 and source[0].isupper()  # capital
    atoms[45] = span(source, word_end - 4, word_end)  # end4
    atoms[46] = span(source, at, at + 5)  # right5
    atoms[47] = harmony(source, start, 1, alphabet)  # next_harmony
    atoms[48] = shapes(output, size - 3, size, alphabet, False)  # out_pattern
    atoms[49] = at + 1 < len(source) and source[at] == source[at + 1]  # doubled_next
    atoms[50] = shapes(source, at, at + 1, alphabet, False)  # next_shape


def shapes(
    text: str, start: cython.int, end: cython.int, alphabet: Alphabet, keep_consonants: cython.bint
) -> cython.ulonglong:
    """As `span`, but all vowels are alike, and unless they are kept so are all consonants."""
    key: cython.ulonglong = 0
    i: cython.int
    for i in range(start, end):
        key *= 1_000_003
        if 0 <= i < len(text):
            key += 1 if alphabet.kind(text[i]) else ord(text[i]) if keep_consonants or text[i] == " " else 2
    return key


def vowels(text: str, start: cython.int, step: cython.int, count: cython.int, alphabet: Alphabet) -> cython.ulonglong:
    """A hash of the nearest `count` vowels in one direction."""
    key: cython.ulonglong = 0
    while count and 0 <= start < len(text):
        if alphabet.kind(text[start]):
            key = key * 1_000_003 + ord(text[start])
            count -= 1
        start += step
    return key


def harmony(text: str, start: cython.int, step: cython.int, alphabet: Alphabet) -> cython.int:
    """The side of the nearest vowel in one direction that is not neutral, or 0."""
    while 0 <= start < len(text):
        if alphabet.kind(text[start]) > 1:
            return alphabet.kind(text[start])
        start += step
    return 0


def syllables(text: str, start: cython.int, end: cython.int, alphabet: Alphabet) -> cython.int:
    count: cython.int = 0
    i: cython.int
    for i in range(start, end):
        count += alphabet.kind(text[i]) > 0 and (i == start or not alphabet.kind(text[i - 1]))
    return count
