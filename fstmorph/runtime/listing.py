"""Answers a query a line in the layout of `hfst-lookup`: `query⇥answer⇥weight`, then an empty line."""

from collections.abc import Callable

import cython
from cython.cimports.fstmorph.runtime.buffer import Buffer
from cython.cimports.fstmorph.runtime.lookup import Lookup, Reading
from cython.cimports.libc.string import memchr

from fstmorph.core.analysis import Form


def list_analyses(lookup: Lookup, lines: bytes) -> bytes:
    """`lines` are whole lines of UTF-8, each ending in a line feed."""
    return _list(lookup, None, lines)


def list_forms(generate: Callable[[str], list[Form]], lines: bytes) -> bytes:
    return _list(None, generate, lines)


@cython.cfunc
def _list(lookup: Lookup | None, generate: Callable[[str], list[Form]] | None, lines: bytes) -> bytes:
    out: Buffer = Buffer()
    out.reserve(4 * len(lines))
    rest: cython.p_const_uchar = lines
    end: cython.p_const_uchar = rest + len(lines)
    i: cython.Py_ssize_t
    while True:
        line_end: cython.p_const_uchar = cython.cast(cython.p_const_uchar, memchr(rest, ord("\n"), end - rest))
        if line_end == cython.NULL:
            return out.take()
        query: cython.p_const_uchar = rest
        rest = line_end + 1
        while query < line_end and query[0] <= ord(" "):
            query += 1
        length: cython.Py_ssize_t = line_end - query
        while length and query[length - 1] <= ord(" "):
            length -= 1

        size_before: cython.Py_ssize_t = out.size
        if length and lookup is not None:
            for i in range(lookup.find(query, length, len(lookup.tiers), False)):
                reading: Reading = lookup.readings[i]
                _append_row(out, query, length, lookup.spelled.data + reading.start, reading.length, reading.weight)
        elif length and generate is not None:
            for form in generate(query[:length].decode("utf-8", "surrogateescape")):
                answer: bytes = form.text.encode()
                _append_row(out, query, length, answer, len(answer), form.weight)
        if out.size == size_before:
            out.append(query, length)
            out.append_byte(ord("\t"))
            out.append(query, length)
            out.append(b"+?\tinf\n", 7)
        out.append_byte(ord("\n"))


@cython.cfunc
def _append_row(
    out: Buffer,
    query: cython.p_const_uchar,
    query_length: cython.Py_ssize_t,
    answer: cython.p_const_uchar,
    answer_length: cython.Py_ssize_t,
    weight: cython.double,
) -> cython.int:
    out.append(query, query_length)
    out.append_byte(ord("\t"))
    out.append(answer, answer_length)
    out.append_byte(ord("\t"))
    if 0 <= weight < 1e9:
        # Six decimals, as `%f` gives, at a tenth of its cost. The leading 1 pads them and becomes the point.
        millionths: cython.ulonglong = cython.cast(cython.ulonglong, weight * 1e6 + 0.5)
        out.append_number(millionths // 1_000_000)
        out.append_number(1_000_000 + millionths % 1_000_000)
        out.data[out.size - 7] = ord(".")
    else:
        formatted: bytes = b"%f" % weight
        out.append(formatted, len(formatted))
    return out.append_byte(ord("\n"))
