"""The weighted phonetiser: a beam search for the sound of each letter, under weights in a hash table.

For the `a` of `Lade`, the contexts `l_de`, `_` before a consonant and a vowel, `_` after the sound `l`, and a
hundred more each have a row of weights, in which `aː` gains on `a`. Their sum gives the odds of each sound. A joint
n-gram model of letters and sounds adds its say from the same table. A letter skips all that if a screen of
a few short contexts leaves no doubt. The trainer makes its keys with the same `Contexts`.
"""

import cython
from cython.cimports.fstmorph.core.sound_search import (
    HISTORY_AT,
    KINDS_AT,
    LANES,
    LETTERS_AT,
    MAX_BEAM,
    MAX_LETTERS,
    MAX_TEMPLATES,
    ORDER,
    PLACE_AT,
    REACH,
    SOUNDS,
    WORD_AT,
    Guess,
    trailing_zeros,
)
from cython.cimports.fstmorph.runtime.buffer import Buffer, allocate, prefetch
from cython.cimports.libc.math import expf, logf
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy, memset

from fstmorph.core.sound_weights import BREAKS, WEIGHT_SCALE, SoundWeights, integers, readings_of_characters

FACT_NAMES = (
    *[f"{kind}{offset:+d}" for kind in ("letter", "kind") for offset in range(-REACH, REACH + 1)],
    *["capital", "first1", "first2", "first3", "first4", "last1", "last2", "last3", "last4"],
    *["syllables_before", "syllables_after", "letters_after"],
    *["sound-1", "sound-2", "sound-3", "sound-4", "sound-5", "sound-6", "same_letter", "last_heard", "last_vowel"],
)
MAX_SOUNDS = SOUNDS

MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
NGRAM_MIXER = cython.declare(cython.ulonglong, 0xD6E8FEB86659FD93)
STEP = cython.declare(cython.float, 1 / WEIGHT_SCALE)
# How many rows are on their way from memory while one is added.
AHEAD = cython.declare(cython.Py_ssize_t, 24)
# How many guesses the search keeps, and how far behind the best they may fall, for the best and for the n best.
NARROW_BEAM = cython.declare(cython.Py_ssize_t, 4)
NARROW_WIDTH = cython.declare(cython.float, 2.5)
WIDE_WIDTH = cython.declare(cython.float, 12)


class Contexts:
    """Hashes the contexts of one word's letters. Letter 0 is the edge of the word.

    A template asks what its parent asks and one more fact. Two have no parent: the first, and that after the screen's.
    Those that ask about earlier sounds come last. `silences` has for each letter the number of its empty sound.
    """

    def __init__(self, templates: list[tuple[int, int]], is_vowel: list[int], silences: list[int]) -> None:
        self.is_vowel, self.silences = integers(is_vowel), integers(silences)
        self.count = self.history_start = len(templates)
        if not 0 < self.count <= MAX_TEMPLATES:
            raise ValueError("too many templates")
        mixer: cython.ulonglong = MIXER
        for number, (parent, fact) in enumerate(templates):
            if not (-1 <= parent < number and 0 <= fact < len(FACT_NAMES)):
                raise ValueError("no such template")
            mixer = (mixer ^ mixer >> 31) * MIXER | 1
            self.asked[number], self.mixers[number] = fact, mixer
            # The last of the keys stays 0.
            self.parents[number] = parent if parent >= 0 else MAX_TEMPLATES
            if parent < 0:
                self.screen_end = number
            if fact >= HISTORY_AT:
                self.history_start = min(self.history_start, number)

    def set_word(self, letters: cython.p_const_int, length: cython.Py_ssize_t, capital: cython.bint) -> cython.void:
        self.length = length
        i: cython.Py_ssize_t
        for i in range(length):
            self.letters[REACH + i] = letters[i]
            self.kinds[REACH + i] = 1 + self.is_vowel[letters[i]]
            self.syllables[i + 1] = self.syllables[i] + (self.kinds[REACH + i] == 2 and self.kinds[REACH + i - 1] != 2)
        for i in range(REACH + length, 2 * REACH + length):
            self.letters[i] = self.kinds[i] = 0
        self.facts[WORD_AT] = capital
        for i in range(4):
            self.facts[WORD_AT + 1 + i] = self.letters[REACH + i]
            self.facts[WORD_AT + 5 + i] = self.letters[REACH + length - 1 - i]

    def key_screen(self, place: cython.Py_ssize_t) -> cython.void:
        """Fill in the `keys` before `screen_end`."""
        memcpy(cython.address(self.facts[LETTERS_AT]), cython.address(self.letters[place]), 4 * (2 * REACH + 1))
        memcpy(cython.address(self.facts[KINDS_AT]), cython.address(self.kinds[place]), 4 * (2 * REACH + 1))
        self._key(0, self.screen_end)

    def key_letters(self, place: cython.Py_ssize_t) -> cython.void:
        """Go on from `key_screen` up to `history_start`."""
        self.facts[PLACE_AT] = min(self.syllables[place], 4)
        self.facts[PLACE_AT + 1] = min(self.syllables[self.length] - self.syllables[place + 1], 4)
        self.facts[PLACE_AT + 2] = min(self.length - place, 7)
        self._key(self.screen_end, self.history_start)

    def key_history(self, place: cython.Py_ssize_t, sounds: cython.p_const_uchar) -> cython.void:
        """Fill in the other `keys`, after `key_letters`."""
        i: cython.Py_ssize_t
        for i in range(6):
            self.facts[HISTORY_AT + i] = self._pair(place - 1 - i, sounds)
        same: cython.Py_ssize_t = -1
        heard: cython.Py_ssize_t = -1
        vowel: cython.Py_ssize_t = -1
        for i in range(place):
            letter: cython.int = self.letters[REACH + i]
            same = i if letter == self.letters[REACH + place] else same
            heard = i if sounds[i] != self.silences[letter] else heard
            vowel = i if (heard == i) & (self.kinds[REACH + i] == 2) else vowel
        self.facts[HISTORY_AT + 6] = self._pair(same, sounds)
        self.facts[HISTORY_AT + 7] = self._pair(heard, sounds)
        self.facts[HISTORY_AT + 8] = self._pair(vowel, sounds)
        self._key(self.history_start, self.count)

    def key_ngrams(self, place: cython.Py_ssize_t, sounds: cython.p_const_uchar) -> cython.Py_ssize_t:
        """Fill in and count the `ngram_keys`: the letter after ever more letters with their sounds."""
        count: cython.Py_ssize_t = min(ORDER, place + 2)
        self.ngram_keys[0] = (self.letters[REACH + place] + 1) * NGRAM_MIXER
        i: cython.Py_ssize_t
        for i in range(1, count):
            self.ngram_keys[i] = (self.ngram_keys[i - 1] + self._pair(place - i, sounds) + 1) * NGRAM_MIXER
        return count

    def _pair(self, place: cython.Py_ssize_t, sounds: cython.p_const_uchar) -> cython.int:
        return self.letters[REACH + place] * LANES + sounds[place] if place >= 0 else 0

    def _key(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        i: cython.Py_ssize_t
        for i in range(first, end):
            self.keys[i] = (self.keys[self.parents[i]] + self.facts[self.asked[i]] + 1) * self.mixers[i]


class Beam:
    """After `search`, there are `size` guesses, lightest first, each with its `sounds` and in `weights`."""

    def __init__(self, model: SoundWeights) -> None:
        self.contexts = Contexts(model.templates, model.is_vowel, model.silences)
        self.mapped = memoryview(model.table).cast("b")
        self.table = cython.address(self.mapped[0])
        self.margin = round(model.margin * WEIGHT_SCALE)
        self.bucket_count = len(self.mapped) // (4 * LANES)
        counts = [len(sounds) for sounds in model.sounds]
        if not (self.bucket_count and 0 < min(counts) <= max(counts) <= SOUNDS):
            raise ValueError("the table does not fit the sounds")
        self.sound_counts = integers(counts)

    def sounds(self, rank: cython.Py_ssize_t) -> cython.p_uchar:
        return cython.address(self.store[(self.half + rank) * MAX_LETTERS])

    def search(
        self, letters: cython.p_const_int, length: cython.Py_ssize_t, capital: cython.bint, wide: cython.bint
    ) -> cython.void:
        """The word must be shorter than MAX_LETTERS."""
        self.most = MAX_BEAM if wide else NARROW_BEAM
        self.width = WIDE_WIDTH if wide else NARROW_WIDTH
        self.contexts.set_word(letters, length, capital)
        self.size, self.weights[0] = 1, 0
        place: cython.Py_ssize_t
        for place in range(length):
            count: cython.int = self.sound_counts[letters[place]]
            sure: cython.int = self._screen(place, count) if count > 1 else 0
            self._extend(place, sure, count)
        self._extend(length, 0, 1)

    def _screen(self, place: cython.Py_ssize_t, sound_count: cython.Py_ssize_t) -> cython.int:
        """The letter's sound, or -1 if it is in doubt."""
        scores = cython.declare(cython.short[LANES])
        memset(scores, 0, 2 * LANES)
        self.contexts.key_screen(place)
        self._add(scores, self.contexts.keys, self.contexts.screen_end)
        best: cython.int = 0
        rivals: cython.int = 0
        sound: cython.int
        for sound in range(sound_count):
            best = sound if scores[sound] > scores[best] else best
        for sound in range(sound_count):
            rivals += scores[sound] > scores[best] - self.margin
        return best if rivals == 1 else -1

    def _extend(self, place: cython.Py_ssize_t, sure: cython.int, sound_count: cython.Py_ssize_t) -> cython.void:
        """Lengthen the guesses by one letter. `sure` is its sound, or negative if that is in doubt."""
        if sure >= 0 and self.size == 1:
            self.sounds(0)[place] = sure
            return
        contexts: cython.p_ulonglong = self.contexts.keys
        first: cython.Py_ssize_t = self.contexts.screen_end
        split: cython.Py_ssize_t = self.contexts.history_start
        by_letters = cython.declare(cython.short[LANES])
        scores = cython.declare(cython.short[LANES])
        by_ngrams = cython.declare(cython.short[LANES])
        if sure < 0:
            self.contexts.key_letters(place)
            self._fetch(contexts + first, split - first)
        self.guess_count = 0
        rank: cython.int
        sound: cython.int
        for rank in range(self.size):
            orders: cython.Py_ssize_t = self.contexts.key_ngrams(place, self.sounds(rank))
            self._fetch(self.contexts.ngram_keys, orders)
            if sure < 0:
                self.contexts.key_history(place, self.sounds(rank))
                self._fetch(contexts + split, self.contexts.count - split)
                if not rank:
                    memset(by_letters, 0, 2 * LANES)
                    self._add(by_letters, contexts + first, split - first)
                memcpy(scores, by_letters, 2 * LANES)
                self._add(scores, contexts + split, self.contexts.count - split)
            memset(by_ngrams, 0, 2 * LANES)
            self._add(by_ngrams, self.contexts.ngram_keys, orders)
            if sure >= 0:
                self._offer(self.weights[rank] - STEP * by_ngrams[sure], rank, sure)
                continue
            top: cython.short = scores[0]
            for sound in range(sound_count):
                top = max(top, scores[sound])
            total: cython.float = 0
            for sound in range(sound_count):
                if STEP * (top - scores[sound]) < 5:
                    total += expf(STEP * (scores[sound] - top))
            base: cython.float = self.weights[rank] + logf(total)
            for sound in range(sound_count):
                self._offer(base + STEP * (top - scores[sound] - by_ngrams[sound]), rank, sound)

        earlier: cython.p_uchar = self.sounds(0)
        self.half = MAX_BEAM - self.half
        self.size = 0
        for rank in range(self.guess_count):
            guess: Guess = self.guesses[rank]
            if guess.weight <= self.guesses[0].weight + self.width:
                memcpy(self.sounds(rank), earlier + guess.source * MAX_LETTERS, place)
                self.sounds(rank)[place] = guess.sound
                self.weights[rank] = guess.weight - self.guesses[0].weight
                self.size += 1

    def _offer(self, weight: cython.float, source: cython.int, sound: cython.int) -> cython.void:
        rank: cython.Py_ssize_t = self.guess_count
        if rank and weight > self.guesses[0].weight + self.width:
            return
        while rank and weight < self.guesses[rank - 1].weight:
            self.guesses[rank] = self.guesses[rank - 1]
            rank -= 1
        self.guesses[rank] = Guess(weight=weight, source=source, sound=sound)
        self.guess_count = min(self.guess_count + 1, self.most)

    def _bucket(self, key: cython.ulonglong) -> cython.p_const_schar:
        """Four rows and then two bytes of each one's key, on one line of the processor's cache."""
        return self.table + 4 * LANES * ((key >> 32) * self.bucket_count >> 32)

    def _fetch(self, keys: cython.p_const_ulonglong, count: cython.Py_ssize_t) -> cython.void:
        i: cython.Py_ssize_t
        for i in range(min(count, AHEAD)):
            # GCC drops a function that only fetches, so the place is also stored.
            self.fetched = self._bucket(keys[i])
            prefetch(self.fetched)

    def _row(self, key: cython.ulonglong) -> cython.p_const_schar:
        """Compares the bucket's four checks at once, with no branch to mispredict. Lanes past SOUNDS mean nothing."""
        bucket: cython.p_const_schar = self._bucket(key)
        ones: cython.ulonglong = 0x0001000100010001
        unlike: cython.ulonglong = cython.cast(cython.p_ulonglong, bucket)[7] ^ (key >> 16 & 0xFFFF) * ones
        matches: cython.ulonglong = (unlike - ones) & ~unlike & ones << 15
        rows = cython.declare(cython.p_const_schar[2])
        rows[0], rows[1] = self.no_row, bucket + SOUNDS * (trailing_zeros(matches | ones << 63) >> 4)
        return rows[matches != 0]

    def _add(self, scores: cython.p_short, keys: cython.p_const_ulonglong, count: cython.Py_ssize_t) -> cython.void:
        sums = cython.declare(cython.short[LANES])
        memcpy(sums, scores, 2 * LANES)
        i: cython.Py_ssize_t
        lane: cython.int
        for i in range(count):
            prefetch(self._bucket(keys[min(i + AHEAD, count - 1)]))
            row: cython.p_const_schar = self._row(keys[i])
            for lane in range(LANES):
                sums[lane] += row[lane]
        memcpy(scores, sums, 2 * LANES)


class Pronouncer:
    """For one thread. A word is cut into runs of known letters, and any other character is silent or its own sound."""

    def __init__(self, model: SoundWeights) -> None:
        self.beam = Beam(model)
        self.listed = model.listed
        self.read, self.spelled = Buffer(), Buffer()
        self.spellings = [[sound.encode() for sound in sounds] for sounds in model.sounds]
        self.numbers = cython.cast(cython.p_int, allocate(0x110000, 4))
        for character, number in readings_of_characters(model.letters).items():
            self.numbers[ord(character)] = number

    def __dealloc__(self) -> None:
        free(self.numbers)

    def best(self, words: list[str]) -> list[str]:
        """For each word its phones, with a space between. Other threads can run meanwhile."""
        runs: list[list[str]] = [self.runs(word) for word in words]
        guessed: list[str] = [run for of_word in runs for run in of_word if not self.listing(run)]
        numbers: bytes = self.sound_numbers(guessed)
        sounds: cython.p_const_uchar = numbers
        taken: cython.Py_ssize_t = 0
        found: list[str] = []
        run: str
        for of_word in runs:
            self.spelled.size = 0
            for run in of_word:
                if taken < len(guessed) and run is guessed[taken]:
                    self._spell(run, sounds)
                    sounds += len(run)
                    taken += 1
                else:
                    self._write(self.listing(run)[0].encode())  # type: ignore[index]
            found.append(self._written())
        return found

    def runs(self, word: str) -> list[str]:
        """The runs of known letters, and each other character that is not silent."""
        found: list[str] = []
        start: cython.Py_ssize_t = 0
        while start < len(word):
            end: cython.Py_ssize_t = start
            while end < min(len(word), start + MAX_LETTERS - 1) and self.numbers[ord(word[end])]:
                end += 1
            if end > start or word[start] not in BREAKS:
                found.append(word[start : max(end, start + 1)])
            start = max(end, start + 1)
        return found

    def listing(self, run: str) -> list[str] | None:
        """What the dictionary has, wherever the weights alone would not give just that."""
        return self.listed.get(run) or self.listed.get(run.lower())

    def guesses(self, run: str) -> list[tuple[str, float]]:
        """With how much each is heavier than the first. Two may have the same phones, from different letters."""
        self.beam.search(self._letters([run]), len(run), run[0].isupper(), True)
        found = []
        for rank in range(self.beam.size):
            self.spelled.size = 0
            self._spell(run, self.beam.sounds(rank))
            found.append((self._written(), self.beam.weights[rank]))
        return found

    def sound_numbers(self, runs: list[str]) -> bytes:
        """For each letter of each run, which of its sounds the best guess gives it."""
        letters: cython.p_const_int = self._letters(runs)
        lengths: cython.int[::1] = integers([len(run) for run in runs])
        capitals: cython.int[::1] = integers([run[0].isupper() for run in runs])
        numbers: Buffer = Buffer()
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(lengths.shape[0]):
                self.beam.search(letters, lengths[i], capitals[i], False)
                numbers.append(self.beam.sounds(0), lengths[i])
                letters += lengths[i]
        return numbers.take()

    def _letters(self, runs: list) -> cython.p_int:
        """They last until the next call."""
        self.read.size = 0
        run: str
        for run in runs:
            if len(run) >= MAX_LETTERS:
                raise ValueError("the run is too long")
            for character in run:
                self.read.append(cython.cast(cython.p_uchar, self.numbers + ord(character)), 4)
        return cython.cast(cython.p_int, self.read.data)

    def _spell(self, run: str, sounds: cython.p_const_uchar) -> cython.int:
        i: cython.Py_ssize_t
        for i in range(len(run)):
            letter: cython.int = self.numbers[ord(run[i])]
            of_letter: list = self.spellings[letter]
            self._write(of_letter[sounds[i]] if letter else run.encode("utf-8", "surrogatepass"))
        return 0

    def _write(self, phones: bytes) -> cython.int:
        if phones and self.spelled.size:
            self.spelled.append_byte(ord(" "))
        return self.spelled.append(phones, len(phones))

    def _written(self) -> str:
        return self.spelled.data[: self.spelled.size].decode("utf-8", "surrogatepass")
