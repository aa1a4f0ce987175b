#pragma once

// What the description of a Python module and its stub have in common.

#include "ir/signature.h"

#include <span>

namespace arrayc::bindings {

/// One function of the module.
using Instances = std::span<const ir::Signature>;
std::vector<Instances> functionsAmong(std::span<const ir::Signature> exports);

/// A keyword of Python gets an underscore.
std::string pythonNameOf(const ir::Signature& signature);
std::vector<std::string> pythonParametersOf(const ir::Signature& signature);
/// Whether the function has the keyword `out`.
bool takesOut(const ir::Signature& signature);

/// The export's comment, and the declaration of each instance.
std::string docstringOf(Instances instances);

} // namespace arrayc::bindings
