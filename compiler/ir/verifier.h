#pragma once

#include "ir/function.h"

namespace arrayc::ir {

/// A rule of the IR that is broken, and where.
struct Problem {
    Span span;
    std::string text;
};

/// The first rule that an operation of the function breaks, if any.
std::optional<Problem> verify(const Function& function);

/// The same, and also the rules for the signature and the entry of a function as the checker makes it.
std::optional<Problem> verifyWhole(const Function& function);

} // namespace arrayc::ir
