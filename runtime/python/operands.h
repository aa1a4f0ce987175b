#pragma once

// What the caller of a Python function has passed, and which types of an export take that.

#include "runtime/python/abi.h"
#include "runtime/python/numpy.h"

#include <span>

namespace arrayc::runtime::python {

/// A parameter, or a result.
struct Operand {
    /// For messages. Results have that of their keyword.
    const char* name = "out";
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
    /// Whether it is a result with a bound, of which `length` rows are written.
    bool isBounded = false;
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

/// Gives a weak operand the type of its argument: a number in its cell, and a list in a substitute if
/// its array does not suit.
bool convertWeak(Operand& operand, const char* function);

/// The export refuses written arrays that overlap, but it does not see those that have a substitute or a cell. This
/// does.
bool checkSubstitutes(std::span<const Operand> operands, const char* function);

/// After the call: fills each `out` that the export has not, and gives what the function returns.
Owned gatherResults(std::span<Operand> results);

} // namespace arrayc::runtime::python
