// Calls for which the caller has arrays with shapes, where an export's C function has sizes and pointers.

#include "runtime/abi.h"
#include "runtime/backend.h"
#include "runtime/errors.h"
#include "runtime/notes.h"

#include <algorithm>
#include <cinttypes>

using namespace arrayc::runtime;

namespace {

constexpr int64_t largestSize = int64_t{1} << 48;

using Shape = std::array<int64_t, ARRAYC_MAX_RANK>;

bool isArray(const arrayc_argument& argument) {
    return argument.rank > 0 && argument.role != ARRAYC_STRIDES;
}

const char* nameOf(const arrayc_argument& argument) {
    return *argument.name != '\0' ? argument.name : "result";
}

int checkSizes(const arrayc_signature& signature, const arrayc_value* values) {
    for (int64_t position = 0; position < signature.count; ++position) {
        const arrayc_argument& argument = signature.arguments[position];
        if (argument.role == ARRAYC_SIZE && (values[position].as_i64 < 0 || values[position].as_i64 > largestSize)) {
            return fail(ARRAYC_ERROR_ARGUMENT, "%s: the size '%s' is %" PRId64 ", which is not between 0 and 2^48",
                        signature.name, argument.name, values[position].as_i64);
        }
    }
    return ARRAYC_OK;
}

/// Calls `use` with the shape that the export takes each argument to have. It gives a status, and so does this.
template <typename Use>
int withShapes(const arrayc_signature& signature, const arrayc_value* values, Use use) {
    if (const int status = checkSizes(signature, values)) {
        return status;
    }
    void* frame = nullptr;
    auto* extended = static_cast<arrayc_value*>(
        arrayc_rt_allocate(&frame, (signature.count + 1) * static_cast<int64_t>(sizeof(arrayc_value) + sizeof(Shape))));
    if (extended == nullptr) {
        return failForMemory();
    }
    const auto* shapes = reinterpret_cast<const Shape*>(extended + signature.count + 1);
    std::copy_n(values, signature.count, extended);
    extended[signature.count].as_pointer = shapes;
    const int status = signature.find_extents(extended);
    const int outcome = status != ARRAYC_OK ? status : use(shapes);
    arrayc_rt_free_all(&frame);
    return outcome;
}

/// As in NumPy, the stride of an axis with one element does not count, and an empty array has every layout.
bool isDense(const arrayc_array& array, bool isColumnMajor) {
    if (std::count(array.extents, array.extents + array.rank, 0) > 0) {
        return true;
    }
    uint64_t wanted = 1;
    for (int64_t step = 0; step < array.rank; ++step) {
        const int64_t axis = isColumnMajor ? step : array.rank - 1 - step;
        if (array.extents[axis] != 1 && static_cast<uint64_t>(array.strides[axis]) != wanted) {
            return false;
        }
        wanted *= array.extents[axis];
    }
    return true;
}

int checkKind(const arrayc_signature& signature, const arrayc_argument& argument, const arrayc_array& array) {
    if (array.type != argument.type) {
        return fail(ARRAYC_ERROR_ARGUMENT, "%s: '%s' has the wrong type of elements", signature.name, nameOf(argument));
    }
    if (array.rank != argument.rank) {
        return fail(ARRAYC_ERROR_SHAPE, "%s: '%s' has rank %" PRId64 ", and must have rank %" PRId64, signature.name,
                    nameOf(argument), array.rank, argument.rank);
    }
    return ARRAYC_OK;
}

int checkArray(const arrayc_signature& signature, int64_t position, const arrayc_array& array, const Shape& shape) {
    const arrayc_argument& argument = signature.arguments[position];
    if (const int status = checkKind(signature, argument, array)) {
        return status;
    }
    const bool isBounded = position + 1 < signature.count && signature.arguments[position + 1].role == ARRAYC_LENGTH;
    for (int64_t axis = 0; axis < argument.rank; ++axis) {
        const bool needsOnlyRoom = isBounded && axis == 0;
        if (needsOnlyRoom ? array.extents[axis] < shape[axis] : array.extents[axis] != shape[axis]) {
            return fail(
                ARRAYC_ERROR_SHAPE,
                "%s: axis %" PRId64 " of '%s' has the extent %" PRId64 ", but its dimension '%s' needs %" PRId64,
                signature.name, axis, nameOf(argument), array.extents[axis], argument.dimensions[axis], shape[axis]);
        }
    }
    if (argument.layout != ARRAYC_STRIDED && !isDense(array, argument.layout == ARRAYC_COLUMN_MAJOR)) {
        return fail(ARRAYC_ERROR_ARGUMENT, "%s: '%s' must be dense and %s-major", signature.name, nameOf(argument),
                    argument.layout == ARRAYC_COLUMN_MAJOR ? "column" : "row");
    }
    return ARRAYC_OK;
}

} // namespace

const arrayc_signature* arrayc_signature_at(int64_t index) {
    return static_cast<const arrayc_signature*>(followNote(ownObject(), NoteType::Signature, index));
}

int64_t arrayc_find_shape(const arrayc_signature* signature, const arrayc_value* values, int64_t argument,
                          int64_t* shape) {
    if (argument < 0 || argument >= signature->count || !isArray(signature->arguments[argument])) {
        return -fail(ARRAYC_ERROR_ARGUMENT, "%s: the argument %" PRId64 " is not an array", signature->name, argument);
    }
    const arrayc_argument& described = signature->arguments[argument];
    int64_t count = 0;
    const int status = withShapes(*signature, values, [&](const Shape* shapes) -> int {
        const int64_t* extents = shapes[argument].data();
        count = std::count(extents, extents + described.rank, 0) > 0 ? 0 : 1;
        int64_t bytes = count * bytesOfType(static_cast<int>(described.type));
        for (int64_t axis = 0; axis < described.rank; ++axis) {
            if (extents[axis] > largestSize || __builtin_mul_overflow(bytes, extents[axis], &bytes)) {
                return fail(ARRAYC_ERROR_ARGUMENT, "%s: '%s' is too large", signature->name, nameOf(described));
            }
            count *= extents[axis];
        }
        std::copy_n(extents, shape != nullptr ? described.rank : 0, shape);
        return ARRAYC_OK;
    });
    return status == ARRAYC_OK ? count : -status;
}

int arrayc_find_sizes(const arrayc_signature* signature, const arrayc_array* arrays, arrayc_value* values) {
    for (int64_t size = 0; size < signature->count && signature->arguments[size].role == ARRAYC_SIZE; ++size) {
        const arrayc_argument& described = signature->arguments[size];
        const arrayc_argument& source = signature->arguments[described.source];
        if (const int status = checkKind(*signature, source, arrays[described.source])) {
            return status;
        }
        const int64_t extent = arrays[described.source].extents[described.source_axis];
        if (extent < described.source_offset) {
            return fail(ARRAYC_ERROR_SHAPE,
                        "%s: axis %" PRId64 " of '%s' has the extent %" PRId64 ", too few for its dimension '%s'",
                        signature->name, described.source_axis, source.name, extent,
                        source.dimensions[described.source_axis]);
        }
        values[size].as_i64 = extent - described.source_offset;
    }
    return ARRAYC_OK;
}

int arrayc_call(const arrayc_signature* signature, const arrayc_array* arrays, arrayc_value* values) {
    if (const int status = arrayc_find_sizes(signature, arrays, values)) {
        return status;
    }
    const int status = withShapes(*signature, values, [&](const Shape* shapes) -> int {
        for (int64_t position = 0; position < signature->count; ++position) {
            if (signature->arguments[position].role == ARRAYC_STRIDES) {
                values[position].as_pointer = arrays[position - 1].strides;
            } else if (isArray(signature->arguments[position])) {
                if (const int refusal = checkArray(*signature, position, arrays[position], shapes[position])) {
                    return refusal;
                }
                values[position].as_pointer = arrays[position].data;
            }
        }
        return ARRAYC_OK;
    });
    return status != ARRAYC_OK ? status : signature->call(values);
}
