#include "runtime/python/objects.h"

#include "runtime/errors.h"

#include <cstring>

namespace arrayc::runtime::python {

bool raiseFor(int status, const arrayc_signature& signature, const char* name) {
    const std::array types = {PyExc_ValueError,     PyExc_ValueError,  PyExc_IndexError,  PyExc_ZeroDivisionError,
                              PyExc_AssertionError, PyExc_MemoryError, PyExc_RuntimeError};
    static_assert(std::tuple_size_v<decltype(types)> == ARRAYC_ERROR_DEVICE);
    const char* message = lastError().data();
    const size_t length = strlen(signature.name);
    const bool startsWithName = strncmp(message, signature.name, length) == 0;
    return raise(types[status - 1], "%s%s", startsWithName ? name : "", message + (startsWithName ? length : 0));
}

} // namespace arrayc::runtime::python
