cdef enum:
    KEY_BYTES = 128

cdef struct Key:
    size_t length
    unsigned char[KEY_BYTES] data
