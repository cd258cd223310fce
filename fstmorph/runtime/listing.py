"""Answers a query a line in the layout of `hfst-lookup`: `query⇥answer⇥weight`, then an empty line."""

from collections.abc import Callable

import cython
from cython.cimports.fstmorph.runtime.batch import MAX_WORDS
from cython.cimports.fstmorph.runtime.buffer import Buffer
from cython.cimports.fstmorph.runtime.listing import Query
from cython.cimports.fstmorph.runtime.lookup import Lookup, Reading
from cython.cimports.libc.stdio import snprintf
from cython.cimports.libc.string import memchr, memcpy

from fstmorph.core.analysis import Form

_FRACTIONS = cython.declare(bytes, b"".join([(b"%f\n" % (number / 16.0))[1:] for number in range(16)]))
FRACTIONS = cython.declare(cython.p_const_uchar, _FRACTIONS)


def list_analyses(lookup: Lookup, lines: bytes) -> bytes:
    """`lines` are whole lines of UTF-8, each ending in a line feed. Empty ones are skipped. Releases the GIL."""
    out: Buffer = Buffer()
    out.reserve(8 * len(lines))
    text: cython.p_const_uchar = lines
    length: cython.Py_ssize_t = len(lines)
    tier_count: cython.Py_ssize_t = len(lookup.tiers)
    with cython.nogil:
        _analyse_lines(lookup, tier_count, text, text + length, out)
    return out.take()


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _analyse_lines(
    lookup: Lookup, tier_count: cython.Py_ssize_t, rest: cython.p_const_uchar, end: cython.p_const_uchar, out: Buffer
) -> cython.int:
    queries = cython.declare(Query[MAX_WORDS])
    word: cython.Py_ssize_t
    i: cython.Py_ssize_t
    while rest < end:
        lookup.batch.clear()
        is_full: cython.bint = False
        while rest < end and not is_full:
            query: Query = _next_query(cython.address(rest), end)
            if query.length:
                queries[lookup.batch.count] = query
                is_full = lookup.batch.add(query.text, query.length)
        lookup.find_batch(tier_count, False)
        for word in range(lookup.batch.count):
            count: cython.Py_ssize_t = lookup.batch.words[word].reading_count
            for i in range(count):
                reading: Reading = lookup.readings(word)[i]
                _append_row(out, queries[word], lookup.spelled.data + reading.start, reading.length, reading.weight)
            _close(out, queries[word], count)
    return 0


def list_forms(generate: Callable[[str], list[Form]], lines: bytes) -> bytes:
    out: Buffer = Buffer()
    rest: cython.p_const_uchar = lines
    end: cython.p_const_uchar = rest + len(lines)
    while rest < end:
        query = _next_query(cython.address(rest), end)
        if not query.length:
            continue
        forms = generate(query.text[: query.length].decode("utf-8"))
        for form in forms:
            answer: bytes = form.text.encode()
            _append_row(out, query, answer, len(answer), form.weight)
        _close(out, query, len(forms))
    return out.take()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _next_query(rest: cython.pointer[cython.p_const_uchar], end: cython.p_const_uchar) -> Query:
    """The next line, without the spaces around it."""
    start: cython.p_const_uchar = rest[0]
    stop: cython.p_const_uchar = cython.cast(cython.p_const_uchar, memchr(start, ord("\n"), end - start))
    stop = end if stop == cython.NULL else stop
    rest[0] = stop + 1
    while start < stop and start[0] <= ord(" "):
        start += 1
    while start < stop and (stop - 1)[0] <= ord(" "):
        stop -= 1
    return Query(text=start, length=stop - start)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _close(out: Buffer, query: Query, answer_count: cython.Py_ssize_t) -> cython.int:
    if not answer_count:
        out.append(query.text, query.length)
        out.append_byte(ord("\t"))
        out.append(query.text, query.length)
        out.append(b"+?\tinf\n", 7)
    return out.append_byte(ord("\n"))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _append_row(
    out: Buffer,
    query: Query,
    answer: cython.p_const_uchar,
    answer_length: cython.Py_ssize_t,
    weight: cython.double,
) -> cython.int:
    out.reserve(query.length + answer_length + 2)
    row: cython.p_uchar = out.data + out.size
    memcpy(row, query.text, query.length)
    memcpy(row + query.length + 1, answer, answer_length)
    row[query.length] = row[query.length + 1 + answer_length] = ord("\t")
    out.size += query.length + answer_length + 2
    sixteenths: cython.uint = cython.cast(cython.uint, weight * 16) if 0 <= weight < 1e6 else 0
    if sixteenths == weight * 16:
        # Our own weights are all of this kind, and `%f` would take longer than the lookup.
        out.append_number(sixteenths // 16)
        return out.append(FRACTIONS + 8 * (sixteenths % 16), 8)
    out.reserve(64)
    out.size += snprintf(cython.cast(cython.p_char, out.data + out.size), 64, b"%f\n", weight)
    return 0
