cdef struct Query:
    const unsigned char* text
    Py_ssize_t length
