#pragma once

// What the caller of a Python function has passed, and which types of an export take that.

#include "runtime/python/abi.h"
#include "runtime/python/numpy.h"

#include <span>

namespace arrayc::runtime::python {

/// A parameter, or a result.
struct Operand {
    /// As the caller gave it. Null for a result that has no `out`.
    Object* given = nullptr;
    /// Null for one of Python's own numbers.
    Owned array;
    /// Python's numbers and lists of them have no width, and take any of their kind or a higher one.
    bool isWeak = false;
    bool outranksArrays = false;
    /// NumPy's number for the dtype.
    int number = 0;
    /// What the export gets in the place of `array`, if that does not suit it.
    Owned substitute;
    /// Room for a scalar.
    alignas(double) std::array<char, 16> cell;
    /// Of a result with a bound.
    int64_t length = 0;
    const arrayc_argument* argument = nullptr;

    [[nodiscard]] Array* original() const { return static_cast<Array*>(array.get()); }
    [[nodiscard]] Array* passed() const { return static_cast<Array*>(substitute ? substitute.get() : array.get()); }
};

/// The two lists together are the operands: the parameters, and then the results.
bool matchArguments(const arrayc_rt_python_function& function, std::span<Object* const> positional, Object* keywords,
                    std::span<Operand> operands);

/// The instance that needs the least conversion. Sets each operand's `argument`.
const arrayc_signature* chooseInstance(const arrayc_rt_python_function& function, std::span<Operand> operands);

/// Gives a weak operand the type of its argument: a number in its cell, and a list in a substitute.
bool convertWeak(Operand& operand, const char* function, const char* name);

} // namespace arrayc::runtime::python
