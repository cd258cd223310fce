"""The features of an edit transducer: which atoms of windows.py go together, and with which of a cell's tags.

`deleted rest left1` fires on `arbeit|en` as (nothing, `en`, `t`). It does so alone, and again with V, with the whole
of V;PRS;3;SG, and with each of PRS, 3 and SG. So what one cell teaches is shared with all that have a tag in common.

The numbers are rates of learning, which act as the widths of a prior. A feature at 0 is left out.
"""

from typing import NamedTuple

# A template is used before a change has inserted anything, within an insertion, or with the same weights in both.
CHOOSING, WRITING, BOTH = 1, 2, 3


class Template(NamedTuple):
    phases: int
    atoms: str
    alone: float
    with_pos: float = 0
    with_cell: float = 0
    with_features: float = 0
    with_pairs: float = 0


# Both directions have these. A template's place in its list is part of its stored keys.
_LAST_WRITTEN = [
    Template(WRITING, "out2", 0.5, 0, 3, 1.5, 1),
    Template(WRITING, "out3", 0.3, 0, 3, 2),
    Template(WRITING, "out5", 0.3, 0, 3, 0.7),
]
_SHAPE_AND_PLACE = [
    Template(WRITING, "shape1 right_shape", 2),
    Template(WRITING, "shape1 written", 0.7, 0.5, 3, 1),
    Template(WRITING, "to_end from_start", 0.5, 0, 3, 1.5),
    Template(BOTH, "at_end", 1, 0.5, 3, 3, 1.5),
    Template(BOTH, "at_end out1", 0.7, 0.3, 4, 2),
    Template(BOTH, "at_end out_shape2", 0.7, 0.3, 3, 1.2),
    Template(BOTH, "at_end out_shape3", 0.3, 0, 2, 1.5),
    Template(BOTH, "at_end vowel", 1.5, 0, 1.5, 0.7),
]
_LAST_CHANGE = [
    Template(BOTH, "at_end shape1", 1.5, 0.5, 4, 2),
    Template(BOTH, "at_end deleted", 2, 1, 1.3, 2.5),
    Template(BOTH, "inserted deleted lemma position", 1, 0, 0, 1),
]

FORWARD = [
    Template(CHOOSING, "deleting at_end", 3, 1, 1, 1),
    Template(CHOOSING, "deleting to_end words_after", 4, 1, 2.5, 1, 0.5),
    Template(CHOOSING, "deleting from_start words_before", 1.5, 0.5, 1, 1.5),
    Template(CHOOSING, "deleted rest", 2, 2, 6, 2.5, 1.5),
    Template(CHOOSING, "deleted rest left1", 1, 0, 1, 0.7),
    Template(CHOOSING, "deleted rest left2", 1, 0, 1, 0.7),
    Template(CHOOSING, "deleted rest left3", 1, 0, 1, 0.5),
    Template(CHOOSING, "deleted rest left5", 1, 0, 1),
    Template(CHOOSING, "deleted rest left_shape", 0.7, 0, 2.5, 0.5),
    Template(CHOOSING, "deleted rest last_change", 1, 0, 2.5, 1.5),
    Template(CHOOSING, "deleted rest syllables_before capital", 0.3, 0, 0.7),
    Template(CHOOSING, "deleted rest harmony", 1, 0, 1),
    Template(CHOOSING, "deleting rest_shape end1 doubled", 1, 1, 1.5, 1),
    Template(CHOOSING, "deleting rest_shape left_shape doubled", 0.7, 0.5),
    Template(CHOOSING, "deleting to_end shape1", 1, 0, 0.5),
    Template(CHOOSING, "deleting to_end source_vowels final_vowel", 0.7),
    Template(CHOOSING, "deleting right1", 2),
    Template(CHOOSING, "deleted", 2),
    Template(CHOOSING, "deleted right1 left1", 0.7, 0, 0.7, 0.7),
    Template(CHOOSING, "deleted right2 left1", 0.7, 0.5, 1),
    Template(CHOOSING, "deleted right3", 0.7, 0, 2),
    Template(CHOOSING, "deleted right2 left2", 0.5),
    Template(CHOOSING, "deleted right1 syllables_after words_after", 1, 0.5, 3, 1.5),
    Template(CHOOSING, "deleted right1 syllables_after end2", 1, 0.5, 3, 0.5),
    Template(CHOOSING, "deleted right1 right_shape syllables_after", 1, 0.5, 3),
    Template(CHOOSING, "deleted from_start right1", 0.5, 0, 1, 0.7),
    Template(CHOOSING, "deleted from_start begin3", 0.5, 0, 1.5),
    Template(CHOOSING, "deleting from_start end2", 1, 0.5, 2),
    Template(CHOOSING, "deleting at_end begin2", 0, 0, 2),
    Template(CHOOSING, "deleting at_end end4", 0, 0, 2),
    Template(CHOOSING, "deleting at_end syllables_after", 0.5, 0, 4),
    Template(CHOOSING, "deleting syllables_before shape1 right_shape", 0.5, 0, 1),
    Template(WRITING, "inserted right1", 1, 0.5, 5, 1),
    Template(WRITING, "inserted_shape", 0.5, 0, 4, 0.7),
    Template(WRITING, "inserted deleted right1", 1, 0.5, 4, 1, 0.5),
    Template(WRITING, "inserted deleted left1", 0.5, 0, 2),
    Template(WRITING, "inserted deleted left2", 0.5, 0, 2),
    Template(WRITING, "inserted right2", 0.3, 0, 2),
    Template(WRITING, "inserted end2", 0.7, 0.5, 2),
    Template(WRITING, "inserted begin2", 1, 0, 1),
    Template(WRITING, "inserted last_change", 0.3, 0, 1, 0.3),
    Template(WRITING, "inserted_shape harmony", 1, 0, 1),
    Template(WRITING, "out1 to_end", 0.3, 0, 3, 1, 1),
    *_LAST_WRITTEN,
    Template(WRITING, "out2 last_change", 0.5, 0, 2),
    Template(WRITING, "vowels2", 1),
    Template(WRITING, "final_vowel", 1),
    Template(WRITING, "next_vowel out1", 1.5),
    *_SHAPE_AND_PLACE,
    Template(BOTH, "at_end vowel out1", 0.7),
    Template(BOTH, "at_end harmony", 6),
    Template(BOTH, "at_end harmony out1", 3, 0, 1),
    *_LAST_CHANGE,
]

# These read the word from its end, so `right` is the stem and `out` the ending that is already written. That shows what
# an ending does to a stem in any cell: `c` is `qu` before `e` in `toquemos`, and `kk` is `k` before `ot` in `kukot`.
BACKWARD = [
    Template(CHOOSING, "deleting at_end", 3, 1, 1, 1),
    Template(CHOOSING, "deleting from_start words_before", 4, 1, 2.5, 1, 0.5),
    Template(CHOOSING, "deleting to_end words_after", 1.5, 0.5, 1, 1.5),
    Template(CHOOSING, "deleted at_end right1", 2, 2, 5, 2.5, 1),
    Template(CHOOSING, "deleted at_end right2", 1.5, 1, 3, 1.5, 0.5),
    Template(CHOOSING, "deleted at_end right3", 1, 0.5, 1.5, 0.7),
    Template(CHOOSING, "deleted right5", 1, 0, 1),
    Template(CHOOSING, "deleted at_end right_shape", 0.7, 0, 2.5, 0.5),
    Template(CHOOSING, "deleted at_end syllables_after", 0.5, 0, 1.5),
    Template(CHOOSING, "deleted from_start left3 right1", 1, 0.5, 1.5, 1),
    Template(CHOOSING, "deleted from_start left3 right2", 1, 0.5, 1, 0.5),
    Template(CHOOSING, "deleted right1 out1", 2),
    Template(CHOOSING, "deleted right1 left1 out1", 1.5),
    Template(CHOOSING, "deleted right2 out1", 1.5),
    Template(CHOOSING, "deleted right2 out2", 1),
    Template(CHOOSING, "deleted right2 left1", 0.7, 0.5, 1),
    Template(CHOOSING, "deleted right1 left1", 0.7, 0, 0.7, 0.7),
    Template(CHOOSING, "deleted right1 last_change", 1.5),
    Template(CHOOSING, "deleted right2 last_change", 1),
    Template(CHOOSING, "deleted right1 last_change syllables_before", 1.5, 0, 0, 0.5),
    Template(CHOOSING, "deleted right1 left1 last_change syllables_before", 1),
    Template(CHOOSING, "deleting last_change from_start right_shape", 1.5),
    Template(CHOOSING, "deleting last_change syllables_before next_shape doubled_next", 1.5),
    Template(CHOOSING, "deleting out_pattern left_shape right_shape doubled_next", 1.5, 0.5),
    Template(CHOOSING, "deleted right1 out_pattern left_shape", 1.5),
    Template(CHOOSING, "deleted right1 vowel syllables_before", 1.5),
    Template(CHOOSING, "deleted right1 syllables_before words_before", 1, 0.5, 2, 1.5),
    Template(CHOOSING, "deleting syllables_before left_shape right_shape doubled_next", 1, 0.5, 1.5, 1),
    Template(CHOOSING, "deleting right1", 2),
    Template(CHOOSING, "deleted", 2),
    Template(CHOOSING, "deleted rest", 1, 1, 3, 1.5, 0.7),
    Template(CHOOSING, "deleted rest left1", 1, 0, 1, 0.5),
    Template(CHOOSING, "deleted rest last_change", 1, 0, 1, 0.5),
    Template(CHOOSING, "deleting at_end begin2", 0.5, 0, 2),
    Template(CHOOSING, "deleting at_end end2", 0, 0, 2),
    Template(CHOOSING, "deleting syllables_after shape1 right_shape", 0.5, 0, 1),
    Template(WRITING, "inserted right1", 1, 0.5, 5, 1),
    Template(WRITING, "inserted_shape", 0.5, 0, 4, 0.7),
    Template(WRITING, "inserted deleted", 1, 0.5, 4, 1.5, 1),
    Template(WRITING, "inserted deleted right1", 1, 0.5, 3, 1, 0.5),
    Template(WRITING, "inserted deleted right2", 0.7, 0, 2),
    Template(WRITING, "inserted deleted right3", 0.5, 0, 1),
    Template(WRITING, "inserted deleted left1", 0.5, 0, 1),
    Template(WRITING, "inserted deleted next_shape", 1, 0, 2, 0.5),
    Template(WRITING, "inserted begin2", 0.7, 0.5, 2),
    Template(WRITING, "inserted last_change", 0.7, 0, 1, 0.3),
    Template(WRITING, "inserted_shape next_harmony", 1, 0, 1),
    Template(WRITING, "out1 from_start", 0.3, 0, 3, 1, 1),
    *_LAST_WRITTEN,
    Template(WRITING, "out1 deleted right1", 1.5, 0, 0, 0.7),
    Template(WRITING, "out2 deleted", 1.5, 0, 0, 1),
    Template(WRITING, "out2 next_vowel", 1.5),
    Template(WRITING, "out1 right1", 1.5),
    Template(WRITING, "vowels2", 1),
    *_SHAPE_AND_PLACE,
    Template(BOTH, "at_end next_vowel", 3, 0, 1),
    Template(BOTH, "at_end next_vowel out1", 1.5),
    Template(BOTH, "at_end next_harmony", 6),
    Template(BOTH, "at_end next_harmony out1", 3, 0, 1),
    *_LAST_CHANGE,
]
