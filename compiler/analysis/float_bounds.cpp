#include "analysis/float_bounds.h"

#include <cmath>

namespace arrayc::analysis {

using namespace ir;

namespace {

constexpr double unknown = -HUGE_VAL;
/// Operands are shared, so the search may double with each level.
constexpr int deepestSearch = 8;

double search(const Function& function, ValueId value, int depth) {
    const Op* op = function.definitionOf(value);
    if (op == nullptr || depth == deepestSearch) {
        const double constant = function.floatOf(value).value_or(unknown);
        return constant >= 0 ? constant : unknown;
    }
    const auto ofOperand = [&](size_t position) { return search(function, op->operands[position], depth + 1); };
    const auto ofProduct = [&] {
        return op->operands[0] == op->operands[1] || (ofOperand(0) >= 0 && ofOperand(1) >= 0) ? 0 : unknown;
    };
    // The larger term is a bound in every rounding mode.
    const auto ofSum = [](double left, double right) {
        return left >= 0 && right >= 0 ? std::max(left, right) : unknown;
    };
    switch (op->code) {
    case Opcode::Abs:
    case Opcode::Sqrt:
        return 0;
    case Opcode::Add:
        return ofSum(ofOperand(0), ofOperand(1));
    case Opcode::Multiply:
        return ofProduct();
    case Opcode::MultiplyAdd:
    case Opcode::Fma:
        return ofSum(ofProduct(), ofOperand(2));
    case Opcode::Max:
        return std::max(ofOperand(0), ofOperand(1));
    default:
        return unknown;
    }
}

} // namespace

double lowerBoundOf(const Function& function, ValueId value) {
    return search(function, value, 0);
}

} // namespace arrayc::analysis
