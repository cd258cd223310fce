"""A sparse table of weights: for each feature, only the few labels that it has a say in.

The feature (ends in `ung`, PL) has weights for "insert e" and "stop", and none for the other fifty letters.
A feature is known by a 64-bit hash of what it tests, and gets its weights when it first meets an error.
Features that differ only in their tags are a family, and most families that a new word calls up have no weights at all.
"""

import cython
import numpy as np
from cython.cimports.fstmorph.learn.mrf.weights import Slot, Weight
from cython.cimports.libc.math import sqrtf
from cython.cimports.libc.stdlib import calloc, free, realloc

# AdaGrad starts as if it had seen this much error, or it would favour rare features over common ones.
INERTIA = cython.declare(cython.float, 20)
NEGLIGIBLE = 0.01
# The bits of a key above this one are those of its family.
FAMILY = cython.declare(cython.int, 43)


def mix(first: cython.ulonglong, second: cython.ulonglong) -> cython.ulonglong:
    first = (first ^ (first >> 29)) * cython.cast(cython.ulonglong, 0x5851F42D4C957F2D) + second + 1
    return (first ^ (first >> 32)) * cython.cast(cython.ulonglong, 0x2545F4914F6CDD1D)


def member(family: cython.ulonglong, tags: cython.ulonglong) -> cython.ulonglong:
    return family ^ (mix(family, tags) >> (64 - FAMILY))


class Weights:
    def __cinit__(self) -> None:
        self.mask = self.capacity = 1023
        self.slots = cython.cast(cython.pointer(Slot), calloc(self.mask + 1, cython.sizeof(Slot)))
        self.pool = cython.cast(cython.pointer(Weight), calloc(self.capacity, cython.sizeof(Weight)))
        self.families = cython.cast(cython.p_uchar, calloc(1 << (64 - FAMILY - 3), 1))
        if self.slots == cython.NULL or self.pool == cython.NULL or self.families == cython.NULL:
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.slots)
        free(self.pool)
        free(self.families)

    def may_have(self, family: cython.ulonglong) -> cython.bint:
        return self.families[family >> (FAMILY + 3)] >> (family >> FAMILY & 7) & 1

    def slot(self, key: cython.ulonglong) -> cython.pointer(Slot):
        """The feature's slot, or the empty one where it would go."""
        at: cython.ulonglong = key & self.mask
        while self.slots[at].size and self.slots[at].key != key:
            at = (at + 1) & self.mask
        return self.slots + at

    def touch(self, keys: cython.p_ulonglong, count: cython.int) -> cython.void:
        """Touching all the slots first lets the processor wait for many cache misses at once."""
        n: cython.int
        for n in range(count):
            self.touched += self.pool[self.slots[keys[n] & self.mask].start].label

    def add_to(self, keys: cython.p_ulonglong, count: cython.int, scores: cython.p_float) -> cython.void:
        """Add the features' weights to the scores of their labels."""
        n: cython.int
        i: cython.int
        self.touch(keys, count)
        for n in range(count):
            slot = self.slot(keys[n])
            weights = self.pool + slot.start
            for i in range(slot.size):
                scores[weights[i].label] += weights[i].value

    def descend(
        self,
        key: cython.ulonglong,
        slopes: cython.p_float,
        steep: cython.p_int,
        steep_count: cython.int,
        rate: cython.float,
    ) -> cython.int:
        """One AdaGrad step, for the labels in `steep`."""
        slot = self.claim(key)
        i: cython.int
        n: cython.int
        for n in range(steep_count):
            i = 0
            while i < slot.size and self.pool[slot.start + i].label != steep[n]:
                i += 1
            if i == slot.size:
                self.append(slot, steep[n], 0, INERTIA)
            weight = self.pool + slot.start + i
            weight.squares += slopes[steep[n]] * slopes[steep[n]]
            weight.value -= rate * slopes[steep[n]] / sqrtf(weight.squares)
        return 0

    def claim(self, key: cython.ulonglong) -> cython.pointer(Slot):
        at: cython.ulonglong
        if 2 * self.feature_count > cython.cast(cython.Py_ssize_t, self.mask):
            old, old_size = self.slots, self.mask + 1
            grown = cython.cast(cython.pointer(Slot), calloc(4 * old_size, cython.sizeof(Slot)))
            if grown == cython.NULL:
                raise MemoryError
            self.slots, self.mask = grown, 4 * old_size - 1
            for at in range(old_size):
                if old[at].size:
                    self.slot(old[at].key)[0] = old[at]
            free(old)
        slot = self.slot(key)
        self.feature_count += not slot.size
        self.families[key >> (FAMILY + 3)] |= 1 << (key >> FAMILY & 7)
        slot.key = key
        return slot

    def append(
        self, slot: cython.pointer(Slot), label: cython.int, value: cython.float, squares: cython.float
    ) -> cython.int:
        i: cython.int
        # A feature's room is a power of two, so it moves to the end of the pool whenever it has that many weights.
        if not slot.size & (slot.size - 1):
            if self.used + 2 * slot.size + 1 > self.capacity:
                capacity: cython.Py_ssize_t = 2 * (self.capacity + slot.size)
                grown: cython.p_void = realloc(self.pool, capacity * cython.sizeof(Weight))
                if grown == cython.NULL:
                    raise MemoryError
                self.pool, self.capacity = cython.cast(cython.pointer(Weight), grown), capacity
            for i in range(slot.size):
                self.pool[self.used + i] = self.pool[slot.start + i]
            slot.start = self.used
            self.used += max(1, 2 * slot.size)
        self.pool[slot.start + slot.size] = Weight(label, value, squares)
        slot.size += 1
        return 0

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights that matter: each feature's key and size, and then all their labels and values."""
        keys: cython.ulonglong[:] = np.zeros(self.feature_count + 1, np.uint64)
        sizes: cython.int[:] = np.zeros(self.feature_count + 1, np.int32)
        labels: cython.int[:] = np.zeros(self.used + 1, np.int32)
        values: cython.float[:] = np.zeros(self.used + 1, np.float32)
        least: cython.float = NEGLIGIBLE
        features: cython.Py_ssize_t = 0
        count: cython.Py_ssize_t = 0
        at: cython.ulonglong
        i: cython.int
        for at in range(self.mask + 1):
            for i in range(self.slots[at].start, self.slots[at].start + self.slots[at].size):
                if abs(self.pool[i].value) >= least:
                    keys[features], labels[count], values[count] = (
                        self.slots[at].key,
                        self.pool[i].label,
                        self.pool[i].value,
                    )
                    sizes[features] += 1
                    count += 1
            features += sizes[features] > 0
        return {
            "keys": np.asarray(keys)[:features],
            "sizes": np.asarray(sizes)[:features].astype(np.uint16),
            "labels": np.asarray(labels)[:count].astype(np.uint16),
            "values": np.asarray(values)[:count].astype(np.float16),
        }

    def load(self, arrays: dict[str, np.ndarray]) -> None:
        keys: cython.ulonglong[:] = arrays["keys"].astype(np.uint64)
        sizes: cython.int[:] = arrays["sizes"].astype(np.int32)
        labels: cython.int[:] = arrays["labels"].astype(np.int32)
        values: cython.float[:] = arrays["values"].astype(np.float32)
        if len(keys) != len(sizes) or np.min(sizes, initial=1) < 1 or not np.sum(sizes) == len(labels) == len(values):
            raise ValueError("the arrays of weights do not fit together")
        count: cython.Py_ssize_t = 0
        feature: cython.Py_ssize_t
        for feature in range(len(keys)):
            slot = self.claim(keys[feature])
            for _ in range(sizes[feature]):
                self.append(slot, labels[count], values[count], INERTIA)
                count += 1
