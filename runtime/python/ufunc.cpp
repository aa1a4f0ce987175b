// NumPy has one inner loop for all the methods of a ufunc, and tells them apart only by the pointers. `reduce` passes
// its total as the first input and the output, with a step of 0. `accumulate` passes an output that is one step ahead
// of the first input. In any other call, an overlap means what it does to an export: the inputs are read first.

#include "runtime/errors.h"
#include "runtime/objects.h"
#include "runtime/python/functions.h"
#include "runtime/python/loops.h"
#include "runtime/python/numpy.h"
#include "runtime/shapes.h"

#include <algorithm>
#include <cfenv>
#include <cinttypes>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace arrayc::runtime::python {
namespace {

/// Those of which NumPy warns.
constexpr int warnedFlags = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW;

class Elementwise {
public:
    explicit Elementwise(const LoopCall& call) : call(call) {
        values[0].as_i64 = call.count();
        for (int64_t operand = 0; operand < call.operandCount(); ++operand) {
            const int shift = __builtin_ctz(bytesOfType(call.argument(operand).type));
            strides[operand] = call.steps[operand] >> shift;
            isDense = isDense && call.steps[operand] == 1 << shift;
            hasWholeStrides = hasWholeStrides && strides[operand] << shift == call.steps[operand];
        }
    }

    Outcome run() {
        if (call.count() == 1 || (isDense && !accumulates())) {
            for (int64_t operand = 0; operand < call.operandCount(); ++operand) {
                values[count++].as_pointer = call.operands[operand];
            }
            return finish(call.instance.dense);
        }
        if (hasWholeStrides && call.instance.fold != nullptr && (reduces() || accumulates())) {
            return runFromStart();
        }
        const bool inOrder = accumulates() || std::count(call.steps + call.function.parameterCount,
                                                         call.steps + call.operandCount(), 0) > 0;
        if (inOrder || !hasWholeStrides) {
            return runInPieces(call, inOrder);
        }
        for (int64_t operand = 0; operand < call.operandCount(); ++operand) {
            addStrided(operand);
        }
        return finish(call.instance.strided);
    }

private:
    [[nodiscard]] bool followsFirstInput(ssize_t distance) const {
        return call.function.parameterCount == 2 && call.function.resultCount == 1 && call.steps[0] == call.steps[2] &&
               call.operands[0] + distance == call.operands[2];
    }
    [[nodiscard]] bool reduces() const { return call.steps[0] == 0 && followsFirstInput(0); }
    [[nodiscard]] bool accumulates() const { return call.steps[0] != 0 && followsFirstInput(call.steps[0]); }

    Outcome runFromStart() {
        const int64_t type = call.argument(0).type;
        alignas(double) std::array<char, 16> start;
        memcpy(start.data(), call.operands[0], bytesOfType(type));
        if (type >= ARRAYC_C64) {
            values[count++].as_pointer = start.data();
        } else {
            memcpy(&values[count++], start.data(), sizeof(arrayc_value));
        }
        addStrided(1);
        addStrided(2);
        return finish(reduces() ? call.instance.fold : call.instance.running);
    }

    void addStrided(int64_t operand) {
        values[count++].as_pointer = call.operands[operand];
        values[count++].as_pointer = &strides[operand];
    }

    Outcome finish(arrayc_rt_described described) { return {described()->call(values.data()), described()}; }

    const LoopCall& call;
    std::array<int64_t, mostOperands> strides;
    bool isDense = true;
    /// A complex number needs only the alignment of its parts.
    bool hasWholeStrides = true;
    std::array<arrayc_value, 2 * mostOperands + 1> values;
    size_t count = 1;
};

struct Loop {
    const arrayc_rt_python_function* function;
    const arrayc_rt_python_instance* instance;
};

Outcome runItems(const LoopCall& call) {
    // The loops would refuse this too, but by a name that the user has never seen.
    if (call.count() > largestSize) {
        const arrayc_signature* plain = call.instance.plain();
        return {fail(ARRAYC_ERROR_ARGUMENT, "%s: the operands have %" PRId64 " items, which is more than 2^48",
                     plain->name, call.count()),
                plain};
    }
    return call.instance.strided != nullptr ? Elementwise(call).run() : runInPieces(call, false);
}

void runLoop(char** operands, const ssize_t* dimensions, const ssize_t* steps, void* data) {
    const auto [function, instance] = *static_cast<const Loop*>(data);
    const LoopCall call = {*function, *instance, operands, dimensions, steps};
    if (call.count() == 0) {
        return;
    }
    // Lanes that are masked off raise flags too, and those of workers never show. So none of ours counts.
    const int before = fetestexcept(warnedFlags);
    const Outcome outcome = runItems(call);
    if (const int raised = fetestexcept(warnedFlags) & ~before) {
        feclearexcept(raised);
    }
    if (outcome.status != ARRAYC_OK) {
        const int state = PyGILState_Ensure();
        if (PyErr_Occurred() == nullptr) {
            raiseFor(outcome.status, *outcome.signature, function->name);
        }
        PyGILState_Release(state);
    }
}

Owned identityOf(const arrayc_rt_python_function& function) {
    const char* text = function.identity;
    if (*text == '\0') {
        return Owned::share(none());
    }
    if (text[strspn(text, "-0123456789")] != '\0') {
        return Owned(PyFloat_FromDouble(PyOS_string_to_double(text, nullptr, nullptr)));
    }
    // NumPy takes one of Python's integers through a `long`.
    uint64_t large = *text == '-' ? 0 : strtoull(text, nullptr, 10);
    return large > INT64_MAX ? newScalar(ARRAYC_U64, &large) : Owned(PyLong_FromString(text, nullptr, 10));
}

/// What NumPy wants to know of each loop. It keeps pointers to these for good.
struct LoopTables {
    UfuncLoop* runners;
    void** data;
    /// A row for each loop, with the dtype of each operand.
    char* types;
};

std::optional<LoopTables> makeTables(const arrayc_rt_python_function& function) {
    const int64_t count = function.instanceCount;
    const int64_t operands = function.parameterCount + function.resultCount;
    auto* loops = createArray<Loop>(count);
    const LoopTables tables = {createArray<UfuncLoop>(count), createArray<void*>(count),
                               createArray<char>(count * operands)};
    if (loops == nullptr || tables.runners == nullptr || tables.data == nullptr || tables.types == nullptr) {
        return std::nullopt;
    }
    for (int64_t position = 0; position < count; ++position) {
        loops[position] = {&function, &function.instances[position]};
        tables.runners[position] = runLoop;
        tables.data[position] = &loops[position];
        const LoopCall described = {function, function.instances[position]};
        for (int64_t operand = 0; operand < operands; ++operand) {
            tables.types[position * operands + operand] = dtypeNumbers[described.argument(operand).type];
        }
    }
    return tables;
}

} // namespace

Owned makeUfunc(const arrayc_rt_python_function& function, Object* module) {
    const std::optional<LoopTables> tables = makeTables(function);
    if (!tables) {
        return Owned(PyErr_NoMemory());
    }
    const Owned identity = identityOf(function);
    Owned ufunc(!identity ? nullptr
                          : numpy.fromFuncAndDataAndSignatureAndIdentity(
                                tables->runners, tables->data, tables->types, static_cast<int>(function.instanceCount),
                                static_cast<int>(function.parameterCount), static_cast<int>(function.resultCount),
                                *function.identity != '\0' ? hasIdentity : hasNoIdentity, function.name,
                                function.documentation, 0, *function.cores != '\0' ? function.cores : nullptr,
                                identity.get()));
    // Before NumPy 2.2 a ufunc has no attributes of its own, and pickle searches the modules for it.
    if (ufunc && PyObject_SetAttrString(ufunc.get(), "__module__", module) != 0) {
        PyErr_Clear();
    }
    return ufunc;
}

} // namespace arrayc::runtime::python
