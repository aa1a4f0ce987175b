#pragma once

// The two kinds of thing that an export becomes.

#include "runtime/python/abi.h"
#include "runtime/python/objects.h"

namespace arrayc::runtime::python {

/// `module` is the name under which pickle finds it again.
Owned makeFunction(const arrayc_rt_python_function& function, Object* module);
Owned makeUfunc(const arrayc_rt_python_function& function, Object* module);

} // namespace arrayc::runtime::python
