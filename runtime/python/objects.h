#pragma once

// References to Python's objects, and its errors. A function that gives null or false has set an exception.

#include "runtime/public.h"
#include "runtime/python/cpython.h"

#include <utility>

namespace arrayc::runtime::python {

inline Object* none() {
    return &_Py_NoneStruct;
}

/// One reference, or null.
class Owned {
public:
    Owned() = default;
    /// Takes over a new reference.
    explicit Owned(Object* object) : object(object) {}
    Owned(Owned&& other) noexcept : object(other.release()) {}
    Owned& operator=(Owned other) noexcept {
        std::swap(object, other.object);
        return *this;
    }
    ~Owned() {
        if (object != nullptr) {
            Py_DecRef(object);
        }
    }

    /// Adds a reference.
    static Owned share(Object* object) {
        Py_IncRef(object);
        return Owned(object);
    }

    [[nodiscard]] Object* get() const { return object; }
    Object* release() { return std::exchange(object, nullptr); }
    explicit operator bool() const { return object != nullptr; }

private:
    Object* object = nullptr;
};

/// Sets an exception, with the directives of `PyErr_Format`, and gives false.
template <typename... Arguments>
bool raise(Object* type, const char* format, Arguments... arguments) {
    PyErr_Format(type, format, arguments...);
    return false;
}

/// The same for the last error of a call of the export, which Python knows as `name`.
bool raiseFor(int status, const arrayc_signature& signature, const char* name);

} // namespace arrayc::runtime::python
