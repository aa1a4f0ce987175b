#pragma once

#include "interp/scalar.h"

#include <span>
#include <string>
#include <vector>

namespace arrayc::interp {

/// A function of real scalars from the libraries that this process has loaded, such as the C library and its `libm`.
class CFunction {
public:
    /// Throws `std::logic_error` if there is no such function, or if its arguments do not all go in registers.
    CFunction(const std::string& name, std::vector<ir::Element> parameters, ir::Element result);

    Scalar operator()(std::span<const Scalar> arguments) const;

private:
    void* address;
    std::vector<ir::Element> parameters;
    ir::Element result;
};

} // namespace arrayc::interp
