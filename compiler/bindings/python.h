#pragma once

// The exports as Python sees them.

#include "codegen/python.h"
#include "ir/signature.h"
#include "support/diagnostics.h"

#include <span>

namespace arrayc::bindings {

bool isPythonName(std::string_view name);

/// Reports exports that Python would know by the same name.
void checkPythonNames(std::span<const ir::Signature> exports, Diagnostics& diagnostics);

/// The instances of a generic export follow each other. An export without a `sourceName` is the loop of a ufunc.
codegen::PythonModule describePythonModule(std::string name, std::span<const ir::Signature> exports);

/// The text of the `.pyi` file.
std::string pythonStub(std::span<const ir::Signature> exports);
/// Whether `text` starts as those do.
bool isGeneratedStub(std::string_view text);

} // namespace arrayc::bindings
