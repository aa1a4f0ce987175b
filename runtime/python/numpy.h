#pragma once

// The part of NumPy's C API that a module uses. But for the place of one entry, it is the same in 1.26 and 2.x.

#include "runtime/python/objects.h"

#include <array>

namespace arrayc::runtime::python {

/// The start of `PyArray_Descr`.
struct Dtype : Object {
    Object* scalarType;
    char kind;
    char letter;
    char byteOrder;
    char unused;
    int number;
};

/// The start of `PyArrayObject`.
struct Array : Object {
    char* data;
    int rank;
    ssize_t* extents;
    ssize_t* strides;
    Object* base;
    Dtype* dtype;
    int flags;
};

constexpr int cContiguousFlag = 0x1;
constexpr int fortranContiguousFlag = 0x2;
constexpr int writeableFlag = 0x400;

/// `PyArray_Dims`
struct Extents {
    ssize_t* extents;
    int rank;
};

using UfuncLoop = void (*)(char** operands, const ssize_t* dimensions, const ssize_t* steps, void* data);
/// `PyUFunc_None` and `PyUFunc_IdentityValue`
constexpr int hasNoIdentity = -1;
constexpr int hasIdentity = -3;

/// Each is named after its entry in NumPy's tables.
struct NumPy {
    Object* arrayType;
    Dtype* (*descrFromType)(int number);
    int (*canCastSafely)(int from, int to);
    int (*copyInto)(Array* target, Array* source);
    Object* (*scalar)(void* data, Dtype* dtype, Object* base);
    Object* (*fromAny)(Object* source, Dtype* dtype, int leastRank, int mostRank, int flags, Object* context);
    Object* (*resize)(Array* array, Extents* extents, int checksReferences, int order);
    Object* (*newFromDescr)(Object* type, Dtype* dtype, int rank, const ssize_t* extents, const ssize_t* strides,
                            void* data, int flags, Object* parent);
    int (*setBaseObject)(Array* array, Object* base);
    Object* (*fromFuncAndDataAndSignatureAndIdentity)(UfuncLoop* loops, void* const* data, const char* types, int count,
                                                      int inputs, int outputs, int identityKind, const char* name,
                                                      const char* documentation, int unused, const char* cores,
                                                      Object* identity);
};

extern NumPy numpy;
bool importNumPy();

/// NumPy's number and name for each of our element types.
constexpr std::array<uint8_t, ARRAYC_C128 + 1> dtypeNumbers = {0, 1, 3, 5, 7, 2, 4, 6, 8, 11, 12, 14, 15};
constexpr std::array<const char*, ARRAYC_C128 + 1> dtypeNames = {
    "bool",   "int8",   "int16",   "int32",   "int64",     "uint8",     "uint16",
    "uint32", "uint64", "float32", "float64", "complex64", "complex128"};

/// Ours for the dtype, in either byte order, or -1.
int typeOf(const Dtype& dtype);
bool castsSafely(int fromNumber, int toNumber);

/// Null, without an exception, if it is no array.
inline Array* asArray(Object* object) {
    const bool isArray = object->type == numpy.arrayType || PyType_IsSubtype(object->type, numpy.arrayType) != 0;
    return isArray ? static_cast<Array*>(object) : nullptr;
}

/// One that is not filled, with the type, the rank, the layout and the alignment of the argument.
Owned newArray(const arrayc_argument& argument, const ssize_t* extents);
Owned newScalar(int64_t type, void* data);
/// Copies the elements of two arrays of one shape, whatever a subclass would do for `target[...] = source`.
bool assign(Object* target, Object* source);

/// Whether the export can take the array, which has the argument's rank, as it is.
bool suits(const Array& array, const arrayc_argument& argument);

} // namespace arrayc::runtime::python
