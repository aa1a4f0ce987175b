#include "execution.h"

#include <stdexcept>

namespace arrayc::testing {

using namespace ir;

namespace {

/// How many iterations run at each end of a loop.
constexpr Wide iterationsAtEachEnd = 4;

Wide wrap(Wide number, Element element) {
    const int spareBits = 128 - 8 * bytesOf(element);
    const unsigned __int128 shifted = static_cast<unsigned __int128>(number) << spareBits;
    return isSigned(element) ? static_cast<Wide>(shifted) >> spareBits : static_cast<Wide>(shifted >> spareBits);
}

Wide modulo(Wide dividend, Wide divisor) {
    return (dividend % divisor + divisor) % divisor;
}

Wide rangeCount(Wide low, Wide high, Wide step) {
    if (step < 0) {
        return rangeCount(-low, -high, -step);
    }
    return step == 0 || high <= low ? 0 : (high - low - 1) / step + 1;
}

} // namespace

Execution::Execution(const Function& function) : function(function), values(function.valueCount()) {
    for (uint32_t index = 0; index < values.size(); ++index) {
        const ValueId value{index};
        if (const std::optional<int64_t> constant = function.integerOf(value)) {
            values[index] = wrap(*constant, function.elementOf(value));
        }
    }
}

void Execution::run(std::span<const Wide> arguments, Observer observe) {
    for (size_t position = 0; position < arguments.size(); ++position) {
        const ValueId parameter = function[Function::body].parameters[position];
        values[parameter.index] = wrap(arguments[position], function.elementOf(parameter));
    }
    wrapped = false;
    runRegion(Function::body, observe);
}

bool Execution::runRegion(RegionId region, Observer observe) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        bool goesOn = true;
        if (op.code == Opcode::If) {
            goesOn = runRegion(op.regions[(*this)[op.operands[0]] != 0 ? 0 : 1], observe);
        } else if (op.code == Opcode::Loop) {
            goesOn = runLoop(op, observe);
        } else if (runSimple(op)) {
            observe(id);
        } else {
            goesOn = false;
        }
        if (!goesOn) {
            return false;
        }
    }
    return true;
}

bool Execution::runLoop(const Op& loop, Observer observe) {
    const Wide count = (*this)[loop.operands[0]];
    for (Wide index = 0; index < count; ++index) {
        if (index == iterationsAtEachEnd) {
            index = std::max(index, count - iterationsAtEachEnd);
        }
        values[function.indexOf(loop).index] = index;
        if (!runRegion(loop.body(), observe)) {
            return false;
        }
    }
    return true;
}

bool Execution::runSimple(const Op& op) {
    if (!isPure(op.code) && op.code != Opcode::Load) {
        return op.code != Opcode::Check || (*this)[op.operands[1]] != 0;
    }
    const Element element = function.elementOf(op.result());
    const Wide exact = compute(op);
    const Wide result = wrap(exact, element);
    values[op.result().index] = result;
    wrapped = wrapped || (element == Element::I64 && result != exact);
    return op.code != Opcode::RangeCount || result == exact;
}

Wide Execution::compute(const Op& op) {
    const Wide a = (*this)[op.operands.front()];
    const Wide b = op.operands.size() > 1 ? (*this)[op.operands[1]] : 0;
    const Wide c = (*this)[op.operands.back()];
    const bool shiftsOut = b < 0 || b >= 8 * bytesOf(function.elementOf(op.result()));
    switch (op.code) {
        using enum Opcode;
    case Add:
        return a + b;
    case Subtract:
        return a - b;
    case Multiply:
        return static_cast<Wide>(static_cast<unsigned __int128>(a) * b);
    case FloorDivide:
        return b == 0 ? a : (a - modulo(a, b)) / b;
    case Modulo:
        return b == 0 ? 0 : modulo(a, b);
    case Min:
        return std::min(a, b);
    case Max:
        return std::max(a, b);
    case And:
        return a & b;
    case Or:
        return a | b;
    case ShiftLeft:
        return shiftsOut ? 0 : a << b;
    case ShiftRight:
        return a >> (shiftsOut ? 64 : b);
    case Negate:
        return -a;
    case Not:
        return a == 0 ? 1 : 0;
    case RangeCount:
        return rangeCount(a, b, c);
    case Size:
    case Opaque:
    case Convert:
        return a;
    case Less:
        return a < b ? 1 : 0;
    case LessEqual:
        return a <= b ? 1 : 0;
    case Equal:
        return a == b ? 1 : 0;
    case NotEqual:
        return a != b ? 1 : 0;
    case InRange:
        return 0 <= a && a < b ? 1 : 0;
    case Select:
        return a != 0 ? b : c;
    case Load:
        return ++loads * 7 % 5;
    default:
        throw std::logic_error("the tests cannot run " + std::string(infoOf(op.code).name));
    }
}

} // namespace arrayc::testing
