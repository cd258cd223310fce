cimport cython

# Followed in memory by the key and then the value.
cdef struct Memo:
    float weight
    unsigned char key_length
    unsigned char value_length
    unsigned char tier

@cython.final
cdef class Cache:
    cdef unsigned int* slots
    cdef unsigned char* memos
    cdef size_t used
    cdef size_t count

    cdef inline Memo* get(self, const unsigned char* key, size_t length) noexcept nogil
    cdef inline size_t place(self, const unsigned char* key, size_t length) noexcept nogil
    cdef inline Memo* get_at(self, size_t place, const unsigned char* key, size_t length) noexcept nogil
    cdef void put(
        self,
        const unsigned char* key,
        size_t length,
        const unsigned char* value,
        size_t value_length,
        float weight,
        unsigned char tier,
    ) noexcept nogil
    cdef inline unsigned int* _slot(self, size_t place, const unsigned char* key, size_t length) noexcept nogil
