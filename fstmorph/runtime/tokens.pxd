from cpython.object cimport PyObject

cdef extern from "Python.h":
    void untrack "PyObject_GC_UnTrack"(PyObject* container)
