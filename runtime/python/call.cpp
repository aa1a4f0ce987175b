// A call of a plain function.

#include "runtime/backend.h"
#include "runtime/objects.h"
#include "runtime/python/functions.h"
#include "runtime/python/operands.h"

#include <algorithm>
#include <alloca.h>
#include <cstring>

namespace arrayc::runtime::python {
namespace {

/// Whether no two indices can give one element: each stride steps over all that the shorter ones reach.
bool hasNestedStrides(const Array& array, int64_t type) {
    const auto reachBelow = [&](int axis) {
        ssize_t reach = bytesOfType(static_cast<int>(type));
        for (int other = 0; other < array.rank; ++other) {
            const bool isInner =
                std::pair(std::abs(array.strides[other]), other) < std::pair(std::abs(array.strides[axis]), axis);
            reach += isInner ? std::abs(array.strides[other]) * (array.extents[other] - 1) : 0;
        }
        return reach;
    };
    for (int axis = 0; axis < array.rank; ++axis) {
        if (array.extents[axis] > 1 && std::abs(array.strides[axis]) < reachBelow(axis)) {
            return std::count(array.extents, array.extents + array.rank, 0) > 0;
        }
    }
    return true;
}

class Call {
public:
    /// `arrays` and `values` have room for each argument.
    Call(const arrayc_rt_python_function& function, const arrayc_signature& signature, std::span<Operand> operands,
         arrayc_array* arrays, arrayc_value* values)
        : function(function), signature(signature), operands(operands),
          parameters(operands.first(function.parameterCount)), results(operands.subspan(function.parameterCount)),
          arrays(arrays), values(values) {}

    Owned run() {
        const bool isReady = std::ranges::all_of(parameters, [&](Operand& each) { return passParameter(each); }) &&
                             succeeded(arrayc_find_sizes(&signature, arrays, values)) &&
                             std::ranges::all_of(results, [&](Operand& each) { return passResult(each); }) &&
                             checkSubstitutes();
        if (!isReady) {
            return {};
        }
        void* thread = PyEval_SaveThread();
        const int status = arrayc_call(&signature, arrays, values);
        PyEval_RestoreThread(thread);
        const auto writeBack = [](const Operand& each) {
            return each.argument->role != ARRAYC_INOUT || !each.substitute || assign(each.given, each.substitute.get());
        };
        return succeeded(status) && std::ranges::all_of(parameters, writeBack) ? gatherResults() : Owned();
    }

private:
    [[nodiscard]] bool succeeded(int64_t status) const {
        return status == ARRAYC_OK || raiseFor(static_cast<int>(status), signature, function.name);
    }

    [[nodiscard]] ptrdiff_t positionOf(const Operand& operand) const { return operand.argument - signature.arguments; }

    [[nodiscard]] const char* nameOf(const Operand& operand) const {
        return operand.argument->role == ARRAYC_OUTPUT ? "out" : function.parameters[&operand - operands.data()];
    }

    [[nodiscard]] bool isBounded(const Operand& result) const {
        return positionOf(result) + 1 < signature.count && result.argument[1].role == ARRAYC_LENGTH;
    }

    bool passParameter(Operand& operand) {
        const arrayc_argument& argument = *operand.argument;
        if (argument.role == ARRAYC_INOUT && asArray(operand.given) == nullptr) {
            return raise(PyExc_TypeError, "%s: '%s' is updated in place, and so must be a NumPy array, not %R",
                         function.name, nameOf(operand), operand.given->type);
        }
        if (!checkRank(operand) || (argument.role == ARRAYC_INOUT && !checkWriteable(operand))) {
            return false;
        }
        if (operand.isWeak) {
            return convertWeak(operand, function.name, nameOf(operand)) &&
                   (argument.rank > 0 ? passArray(operand) : passCell(operand));
        }
        if (!suits(*operand.original(), argument)) {
            operand.substitute = newArray(argument, operand.original()->extents);
            if (!operand.substitute || !assign(operand.substitute.get(), operand.array.get())) {
                return false;
            }
        }
        if (argument.rank > 0) {
            return passArray(operand);
        }
        memcpy(operand.cell.data(), operand.passed()->data, bytesOfType(static_cast<int>(argument.type)));
        return passCell(operand);
    }

    bool passResult(Operand& operand) {
        const arrayc_argument& argument = *operand.argument;
        if (operand.array && (!checkRank(operand) || !checkWriteable(operand))) {
            return false;
        }
        if (argument.rank == 0) {
            return passCell(operand);
        }
        if (isBounded(operand)) {
            values[positionOf(operand) + 1].as_pointer = &operand.length;
        }
        if (operand.array && suits(*operand.original(), argument)) {
            return passArray(operand);
        }
        std::array<int64_t, ARRAYC_MAX_RANK> shape;
        if (const int64_t count = arrayc_find_shape(&signature, values, positionOf(operand), shape.data()); count < 0) {
            return succeeded(-count);
        }
        // The call reports an `out` of the wrong shape.
        operand.substitute = newArray(argument, operand.array ? operand.original()->extents : shape.data());
        return operand.substitute && passArray(operand);
    }

    [[nodiscard]] bool checkRank(const Operand& operand) const {
        const int rank = operand.array ? operand.original()->rank : 0;
        return rank == operand.argument->rank ||
               raise(PyExc_ValueError, "%s: '%s' has %d dimensions, and must have %d", function.name, nameOf(operand),
                     rank, static_cast<int>(operand.argument->rank));
    }

    [[nodiscard]] bool checkWriteable(const Operand& operand) const {
        return (operand.original()->flags & writeableFlag) != 0 ||
               raise(PyExc_ValueError, "%s: '%s' is read-only", function.name, nameOf(operand));
    }

    bool passCell(Operand& operand) {
        arrayc_value& value = values[positionOf(operand)];
        if (operand.argument->role == ARRAYC_SCALAR) {
            memcpy(&value, operand.cell.data(), sizeof value);
        } else {
            value.as_pointer = operand.cell.data();
        }
        return true;
    }

    bool passArray(const Operand& operand) {
        const Array& array = *operand.passed();
        arrayc_array& entry = arrays[positionOf(operand)];
        entry.data = array.data;
        entry.type = operand.argument->type;
        entry.rank = array.rank;
        const int shift = __builtin_ctz(bytesOfType(static_cast<int>(entry.type)));
        for (int axis = 0; axis < array.rank; ++axis) {
            entry.extents[axis] = array.extents[axis];
            entry.strides[axis] = array.strides[axis] >> shift;
        }
        return true;
    }

    /// The export refuses written arrays that overlap, but it does not see those that have a substitute.
    [[nodiscard]] bool checkSubstitutes() const {
        const auto isWritten = [](const Operand& each) { return each.argument->role >= ARRAYC_INOUT && each.array; };
        for (const Operand& hidden : operands) {
            if (!isWritten(hidden) || !hidden.substitute) {
                continue;
            }
            if (!hasNestedStrides(*hidden.original(), hidden.argument->type)) {
                return raise(PyExc_ValueError, "%s: '%s' is written, and may overlap itself", function.name,
                             nameOf(hidden));
            }
            for (const Operand& other : operands) {
                if (&other != &hidden && isWritten(other) && !checkApart(hidden, other)) {
                    return false;
                }
            }
        }
        return true;
    }

    [[nodiscard]] bool checkApart(const Operand& first, const Operand& second) const {
        const Owned module(PyImport_ImportModule("numpy"));
        const Owned shares(module ? PyObject_CallMethod(module.get(), "shares_memory", "OO", first.given, second.given)
                                  : nullptr);
        return shares && (PyObject_IsTrue(shares.get()) == 0 ||
                          raise(PyExc_ValueError, "%s: '%s' and '%s' overlap, and both are written", function.name,
                                nameOf(first), nameOf(second)));
    }

    Owned gatherResults() {
        if (results.size() <= 1) {
            return results.empty() ? Owned::share(none()) : deliver(results[0]);
        }
        Owned tuple(PyTuple_New(std::ssize(results)));
        for (ssize_t position = 0; tuple && position < std::ssize(results); ++position) {
            Owned result = deliver(results[position]);
            if (!result) {
                return result;
            }
            PyTuple_SetItem(tuple.get(), position, result.release());
        }
        return tuple;
    }

    Owned deliver(Operand& result) {
        if (result.argument->rank == 0) {
            return deliverScalar(result);
        }
        Owned made = std::move(result.substitute);
        if (made && isBounded(result) && !keepRows(made, result.length)) {
            return {};
        }
        if (!result.array) {
            return made;
        }
        Owned out =
            isBounded(result) ? Owned(PySequence_GetSlice(result.given, 0, result.length)) : std::move(result.array);
        return out && (!made || assign(out.get(), made.get())) ? std::move(out) : Owned();
    }

    static Owned deliverScalar(Operand& result) {
        Owned made = newScalar(result.argument->type, result.cell.data());
        if (!made || !result.array) {
            return made;
        }
        const Owned asArray(numpy.fromAny(made.get(), nullptr, 0, 0, 0, nullptr));
        return asArray && assign(result.given, asArray.get()) ? std::move(result.array) : Owned();
    }

    /// The rest of the memory is given back.
    static bool keepRows(const Owned& made, int64_t rows) {
        auto& array = *static_cast<Array*>(made.get());
        std::array<ssize_t, ARRAYC_MAX_RANK> shape;
        std::copy_n(array.extents, array.rank, shape.begin());
        shape[0] = rows;
        Extents extents = {shape.data(), array.rank};
        return static_cast<bool>(Owned(numpy.resize(&array, &extents, 0, 0)));
    }

    const arrayc_rt_python_function& function;
    const arrayc_signature& signature;
    std::span<Operand> operands;
    std::span<Operand> parameters;
    std::span<Operand> results;
    arrayc_array* arrays;
    arrayc_value* values;
};

/// A function pickles by its name only if its `self` is a module. So each has one of its own, with this as its state.
struct Holder {
    const arrayc_rt_python_function* function;
};

Object* call(Object* holder, Object* const* arguments, ssize_t count, Object* keywords) {
    const arrayc_rt_python_function& function = *static_cast<Holder*>(PyModule_GetState(holder))->function;
    const size_t operandCount = function.parameterCount + function.resultCount;
    const size_t argumentCount = function.instances[0].plain()->count;
    const std::span operands(static_cast<Operand*>(alloca(operandCount * sizeof(Operand))), operandCount);
    auto* arrays = static_cast<arrayc_array*>(alloca(argumentCount * sizeof(arrayc_array)));
    auto* values = static_cast<arrayc_value*>(alloca(argumentCount * sizeof(arrayc_value)));
    std::uninitialized_default_construct(operands.begin(), operands.end());
    const arrayc_signature* signature =
        matchArguments(function, {arguments, static_cast<size_t>(count)}, keywords, operands)
            ? chooseInstance(function, operands)
            : nullptr;
    Owned result = signature != nullptr ? Call(function, *signature, operands, arrays, values).run() : Owned();
    std::destroy(operands.begin(), operands.end());
    return result.release();
}

} // namespace

Owned makeFunction(const arrayc_rt_python_function& function, Object* module) {
    static constinit ModuleDefinition definition = {.name = "arrayc export", .stateBytes = sizeof(Holder)};
    const Owned holder(PyModule_Create2(&definition, stableAbiVersion));
    if (!holder) {
        return {};
    }
    // Python may read the method after it has let go of `self`, so it is never freed.
    Method* method =
        create<Method>(Method{.name = function.name, .function = call, .documentation = function.documentation});
    if (method == nullptr) {
        return Owned(PyErr_NoMemory());
    }
    static_cast<Holder*>(PyModule_GetState(holder.get()))->function = &function;
    return Owned(PyCFunction_NewEx(method, holder.get(), module));
}

} // namespace arrayc::runtime::python
