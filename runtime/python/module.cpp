#include "runtime/python/functions.h"
#include "runtime/python/numpy.h"

#include <algorithm>
#include <climits>
#include <span>

namespace arrayc::runtime::python {
namespace {

/// A library holds one.
constinit const arrayc_rt_python_module* described = nullptr;

Object* setThreads(Object* /*module*/, Object* const* arguments, ssize_t count, Object* keywords) {
    if (count != 1 || keywords != nullptr) {
        return PyErr_Format(PyExc_TypeError, "set_threads takes one positional argument");
    }
    const long long threads = PyLong_AsLongLong(arguments[0]);
    if (PyErr_Occurred() != nullptr) {
        return nullptr;
    }
    arrayc_set_threads(static_cast<int>(std::clamp<long long>(threads, 0, INT_MAX)));
    return Owned::share(none()).release();
}

Object* getThreads(Object* /*module*/, Object* const* /*arguments*/, ssize_t count, Object* keywords) {
    return count != 0 || keywords != nullptr ? PyErr_Format(PyExc_TypeError, "get_threads takes no arguments")
                                             : PyLong_FromLongLong(arrayc_get_threads());
}

int fill(Object* module) {
    const Owned name(importNumPy() ? PyModule_GetNameObject(module) : nullptr);
    const auto add = [&](const arrayc_rt_python_function& function) {
        const bool isUfunc = function.instances[0].dense != nullptr;
        const Owned made = isUfunc ? makeUfunc(function, name.get()) : makeFunction(function, name.get());
        return made && PyObject_SetAttrString(module, function.name, made.get()) == 0;
    };
    return name && std::ranges::all_of(std::span(described->functions, described->functionCount), add) ? 0 : -1;
}

constinit std::array<Method, 3> methods = {{
    {.name = "set_threads",
     .function = setThreads,
     .documentation = "set_threads($module, count, /)\n--\n\n"
                      "Sets how many threads a call may use, in every module of arrayc. 0 restores the default."},
    {.name = "get_threads",
     .function = getThreads,
     .documentation = "get_threads($module, /)\n--\n\nHow many threads a call may use."},
    {},
}};
constinit std::array<ModuleStep, 2> steps = {{{.run = fill}, {.kind = 0}}};
constinit ModuleDefinition definition = {
    .documentation = "Kernels that arrayc has compiled.", .methods = methods.data(), .steps = steps.data()};

} // namespace
} // namespace arrayc::runtime::python

void* arrayc_rt_python_start(const arrayc_rt_python_module* module) {
    using namespace arrayc::runtime::python;
    described = module;
    definition.name = module->name;
    return PyModuleDef_Init(&definition);
}
