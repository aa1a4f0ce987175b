#include "runtime/python/operands.h"
#include "runtime/shapes.h"

#include <cstdlib>

namespace arrayc::runtime::python {
namespace {

/// Whether no two indices can give one element: each stride steps over all that the shorter ones reach.
bool hasNestedStrides(const Array& array, int64_t type) {
    const auto reachBelow = [&](int axis) {
        ssize_t reach = bytesOfType(type);
        for (int other = 0; other < array.rank; ++other) {
            const bool isInner =
                std::pair(std::abs(array.strides[other]), other) < std::pair(std::abs(array.strides[axis]), axis);
            reach += isInner ? std::abs(array.strides[other]) * (array.extents[other] - 1) : 0;
        }
        return reach;
    };
    for (int axis = 0; axis < array.rank; ++axis) {
        if (array.extents[axis] > 1 && std::abs(array.strides[axis]) < reachBelow(axis)) {
            return isEmpty(std::span(array.extents, array.rank));
        }
    }
    return true;
}

bool checkApart(const Operand& first, const Operand& second, const char* function) {
    const Owned module(PyImport_ImportModule("numpy"));
    const Owned shares(module ? PyObject_CallMethod(module.get(), "shares_memory", "OO", first.given, second.given)
                              : nullptr);
    return shares && (PyObject_IsTrue(shares.get()) == 0 ||
                      raise(PyExc_ValueError, "%s: '%s' and '%s' overlap, and both are written", function, first.name,
                            second.name));
}

} // namespace

bool checkSubstitutes(std::span<const Operand> operands, const char* function) {
    const auto isWritten = [](const Operand& each) { return each.argument->role >= ARRAYC_INOUT && each.array; };
    for (const Operand& hidden : operands) {
        if (!isWritten(hidden) || (!hidden.substitute && hidden.argument->rank > 0)) {
            continue;
        }
        if (!hasNestedStrides(*hidden.original(), hidden.argument->type)) {
            return raise(PyExc_ValueError, "%s: '%s' is written, and may overlap itself", function, hidden.name);
        }
        for (const Operand& other : operands) {
            if (&other != &hidden && isWritten(other) && !checkApart(hidden, other, function)) {
                return false;
            }
        }
    }
    return true;
}

} // namespace arrayc::runtime::python
