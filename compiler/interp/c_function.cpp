// On x86-64 and AArch64, integers and floats each fill their own registers in order, and an `f32` is the low half of
// its register. So one call that sets all of them suits every signature. On POWER a float also uses up an integer
// register, and an `f32` is held as an `f64`.

#include "interp/c_function.h"

#include "support/architecture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <stdexcept>
#include <tuple>

namespace arrayc::interp {
namespace {

constexpr bool isPower = hostArchitecture == Architecture::Power;
constexpr ptrdiff_t integerRegisters = hostArchitecture == Architecture::X86 ? 6 : 8;
constexpr ptrdiff_t floatRegisters = 8;

using IntegerArguments = std::array<uint64_t, integerRegisters>;
using FloatArguments = std::array<double, floatRegisters>;

template <typename Result>
Result callWithAll(void* address, const IntegerArguments& integers, const FloatArguments& floats) {
    const auto call = [&](auto... registers) {
        return reinterpret_cast<Result (*)(decltype(registers)...)>(address)(registers...);
    };
    return std::apply(call, std::tuple_cat(integers, floats));
}

} // namespace

CFunction::CFunction(const std::string& name, std::vector<ir::Element> parameters, ir::Element result)
    : address(dlsym(RTLD_DEFAULT, name.c_str())), parameters(std::move(parameters)), result(result) {
    if (address == nullptr) {
        throw std::logic_error(fmt::format("the C library has no function '{}'", name));
    }
    const ptrdiff_t floats = std::ranges::count_if(this->parameters, ir::isFloat);
    if (floats > floatRegisters || std::ssize(this->parameters) - (isPower ? 0 : floats) > integerRegisters) {
        throw std::logic_error(fmt::format("'{}' has more arguments than there are registers", name));
    }
}

Scalar CFunction::operator()(std::span<const Scalar> arguments) const {
    IntegerArguments integers{};
    FloatArguments floats{};
    size_t integerCount = 0;
    size_t floatCount = 0;
    for (size_t position = 0; position < arguments.size(); ++position) {
        if (ir::isFloat(parameters[position])) {
            const bool widens = isPower && parameters[position] == ir::Element::F32;
            floats[floatCount++] = widens ? arguments[position].as<float>() : arguments[position].as<double>();
            integerCount += isPower ? 1 : 0;
        } else {
            integers[integerCount++] = arguments[position].bits;
        }
    }
    if (isPower && result == ir::Element::F32) {
        return scalarOf(static_cast<float>(callWithAll<double>(address, integers, floats)));
    }
    const uint64_t bits = ir::isFloat(result) ? scalarOf(callWithAll<double>(address, integers, floats)).bits
                                              : callWithAll<uint64_t>(address, integers, floats);
    return fromLowBits(result, bits);
}

} // namespace arrayc::interp
