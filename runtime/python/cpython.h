#pragma once

// The part of CPython's stable ABI that a module uses, as it is from 3.10 on. So building arrayc needs no Python.
// `tests/python/test_tools.py` compares this with the real headers.

#include <sys/types.h>

// The interpreter has these. They are weak so that the linker can still report any other symbol that is missing.
#define ARRAYC_PYTHON extern "C" [[gnu::weak, gnu::visibility("default")]]

namespace arrayc::runtime::python {

struct Object {
    ssize_t references;
    Object* type;
};

/// `PyMethodDef`
struct Method {
    const char* name;
    Object* (*function)(Object* self, Object* const* arguments, ssize_t count, Object* keywords);
    /// `METH_FASTCALL | METH_KEYWORDS`
    int flags = 0x82;
    const char* documentation = nullptr;
};

/// `PyModuleDef_Slot`
struct ModuleStep {
    /// `Py_mod_exec`, or 0 after the last.
    int kind = 2;
    int (*run)(Object* module) = nullptr;
};

/// `PyModuleDef`
struct ModuleDefinition {
    Object head = {1, nullptr};
    void* ofInterpreter[3] = {};
    const char* name = nullptr;
    const char* documentation = nullptr;
    ssize_t stateBytes = 0;
    Method* methods = nullptr;
    ModuleStep* steps = nullptr;
    void* forCollector[3] = {};
};

constexpr int stableAbiVersion = 3;

ARRAYC_PYTHON Object _Py_NoneStruct;
ARRAYC_PYTHON Object PyBool_Type;
ARRAYC_PYTHON Object PyLong_Type;
ARRAYC_PYTHON Object PyFloat_Type;
ARRAYC_PYTHON Object PyComplex_Type;
ARRAYC_PYTHON Object PyList_Type;
ARRAYC_PYTHON Object PyTuple_Type;
ARRAYC_PYTHON Object* PyExc_AssertionError;
ARRAYC_PYTHON Object* PyExc_ImportError;
ARRAYC_PYTHON Object* PyExc_IndexError;
ARRAYC_PYTHON Object* PyExc_MemoryError;
ARRAYC_PYTHON Object* PyExc_RuntimeError;
ARRAYC_PYTHON Object* PyExc_TypeError;
ARRAYC_PYTHON Object* PyExc_ValueError;
ARRAYC_PYTHON Object* PyExc_ZeroDivisionError;

ARRAYC_PYTHON void Py_IncRef(Object*);
ARRAYC_PYTHON void Py_DecRef(Object*);
ARRAYC_PYTHON int PyType_IsSubtype(Object*, Object*);
ARRAYC_PYTHON Object* PyObject_GetAttrString(Object*, const char*);
ARRAYC_PYTHON int PyObject_SetAttrString(Object*, const char*, Object*);
ARRAYC_PYTHON int PyObject_IsTrue(Object*);
ARRAYC_PYTHON Object* PyObject_CallMethod(Object*, const char*, const char*, ...);
ARRAYC_PYTHON ssize_t PySequence_Size(Object*);
ARRAYC_PYTHON Object* PySequence_GetItem(Object*, ssize_t);
ARRAYC_PYTHON Object* PySequence_GetSlice(Object*, ssize_t, ssize_t);
ARRAYC_PYTHON Object* PyTuple_New(ssize_t);
ARRAYC_PYTHON ssize_t PyTuple_Size(Object*);
ARRAYC_PYTHON Object* PyTuple_GetItem(Object*, ssize_t);
ARRAYC_PYTHON int PyTuple_SetItem(Object*, ssize_t, Object*);
ARRAYC_PYTHON int PyUnicode_CompareWithASCIIString(Object*, const char*);
ARRAYC_PYTHON Object* PyLong_FromLongLong(long long);
ARRAYC_PYTHON Object* PyLong_FromString(const char*, char**, int);
ARRAYC_PYTHON long long PyLong_AsLongLong(Object*);
ARRAYC_PYTHON unsigned long long PyLong_AsUnsignedLongLong(Object*);
ARRAYC_PYTHON Object* PyFloat_FromDouble(double);
ARRAYC_PYTHON double PyComplex_RealAsDouble(Object*);
ARRAYC_PYTHON double PyComplex_ImagAsDouble(Object*);
ARRAYC_PYTHON double PyOS_string_to_double(const char*, char**, Object*);
ARRAYC_PYTHON void* PyCapsule_GetPointer(Object*, const char*);
ARRAYC_PYTHON Object* PyCFunction_NewEx(Method*, Object*, Object*);
ARRAYC_PYTHON Object* PyImport_ImportModule(const char*);
ARRAYC_PYTHON Object* PyModuleDef_Init(ModuleDefinition*);
ARRAYC_PYTHON Object* PyModule_Create2(ModuleDefinition*, int);
ARRAYC_PYTHON void* PyModule_GetState(Object*);
ARRAYC_PYTHON Object* PyModule_GetNameObject(Object*);
ARRAYC_PYTHON Object* PyErr_Occurred();
ARRAYC_PYTHON int PyErr_ExceptionMatches(Object*);
ARRAYC_PYTHON void PyErr_Clear();
ARRAYC_PYTHON void PyErr_Fetch(Object**, Object**, Object**);
ARRAYC_PYTHON Object* PyErr_Format(Object*, const char*, ...);
ARRAYC_PYTHON Object* PyErr_NoMemory();
ARRAYC_PYTHON void* PyEval_SaveThread();
ARRAYC_PYTHON void PyEval_RestoreThread(void*);
ARRAYC_PYTHON int PyGILState_Ensure();
ARRAYC_PYTHON void PyGILState_Release(int);

} // namespace arrayc::runtime::python
