#include "analysis/float_bounds.h"
#include "analysis/prover.h"
#include "ir/fold.h"
#include "passes/passes.h"

namespace arrayc::passes {

using namespace ir;
using analysis::Facts;

namespace {

/// The operand that an operation on integers is known to give, if any.
ValueId knownResult(Builder& builder, const Op& op, const Facts& facts) {
    const ValueId first = op.operands[0];
    const ValueId second = op.operands[1];
    if (op.code == Opcode::RangeCount) {
        const bool countsUp = first == builder.index(0) && op.operands[2] == builder.index(1);
        return countsUp && facts.provesAtMost(first, second) ? second : ValueId{};
    }
    for (const auto& [low, high] : {std::pair(first, second), std::pair(second, first)}) {
        if (facts.provesAtMost(low, high)) {
            return op.code == Opcode::Min ? low : high;
        }
    }
    return {};
}

/// Whether such floats become integers of this type without saturating.
bool fits(analysis::FloatBounds bounds, Element element) {
    return isInteger(element) && bounds.low > static_cast<double>(lowestOf(element)) - 1 &&
           bounds.high < static_cast<double>(highestOf(element)) + 1;
}

/// Appends the polynomial, unless it has an atom that is no plain value.
ValueId compute(Builder& builder, const analysis::Symbolic& symbolic, const analysis::Polynomial& polynomial) {
    ValueId sum = builder.index(0);
    for (const auto& [atoms, coefficient] : polynomial.terms()) {
        ValueId product = builder.index(static_cast<int64_t>(coefficient));
        for (const analysis::AtomId atom : atoms) {
            if (symbolic[atom].kind != analysis::Atom::Kind::Value) {
                return {};
            }
            product = builder.multiply(builder.convert(symbolic[atom].value, Element::I64), product);
        }
        sum = builder.add(product, sum);
    }
    return sum;
}

/// A window such as `i..i + k` has the same count wherever it starts.
void countFromZero(Function& function, analysis::Symbolic& symbolic) {
    std::unordered_map<OpId, analysis::Polynomial> widths;
    walk(function, Function::body, [&](OpId id) {
        const Op& op = function[id];
        if (op.code != Opcode::RangeCount) {
            return;
        }
        const analysis::Polynomial low = symbolic.of(op.operands[0]);
        const analysis::Polynomial width = symbolic.of(op.operands[1]) - low;
        const auto cancels = [&](const auto& term) { return !width.terms().contains(term.first); };
        const analysis::Interval range = symbolic.rangeOf(width);
        if (width.isValid() && !low.constant() && std::ranges::any_of(low.terms(), cancels) && range.low >= INT64_MIN &&
            range.high <= INT64_MAX) {
            widths.emplace(id, width);
        }
    });
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        const ValueId width = widths.contains(id) ? compute(builder, symbolic, widths.at(id)) : ValueId{};
        if (width) {
            function[id].operands = {builder.index(0), width, function[id].operands[2]};
        }
        return std::nullopt;
    });
}

void proveWith(Function& function, analysis::Arithmetic arithmetic) {
    analysis::Symbolic symbolic(function, arithmetic);
    Builder builder(function, Function::body);
    Mapping mapping;
    // Extents that are equal become one value, so that later passes need no proof of that.
    std::map<analysis::Polynomial, ValueId> extents;
    const std::unordered_set<OpId> outermost(function[Function::body].ops.begin(), function[Function::body].ops.end());
    walkWithFacts(function, Function::body, Facts(symbolic), [&](OpId id, const Facts& facts) {
        Op& op = function[id];
        const bool onIntegers =
            op.operands.size() >= 2 && isPure(op.code) && isInteger(function.elementOf(op.operands[0]));
        const size_t conditions = op.code == Opcode::Check                             ? 2
                                  : op.code == Opcode::If || op.code == Opcode::Select ? 1
                                                                                       : 0;
        for (size_t position = 0; position < conditions; ++position) {
            if (const std::optional<bool> holds = facts.decide(op.operands[position])) {
                op.operands[position] = builder.truth(*holds);
            }
        }
        if (op.code == Opcode::Convert && isFloat(function.elementOf(op.operands[0]))) {
            op.exact = fits(analysis::boundsOf(function, op.operands[0]), function.elementOf(op.result()));
        } else if (op.code == Opcode::Convert && function.elementOf(op.operands[0]) == Element::I32 &&
                   function.elementOf(op.result()) == Element::I64) {
            op.exact = symbolic.rangeOf(symbolic.of(op.operands[0])).low >= 0;
        }
        if (op.code == Opcode::Size && outermost.contains(id)) {
            extents.try_emplace(symbolic.of(op.result()), op.result());
        }
        if (!onIntegers) {
            return;
        }
        if (op.code == Opcode::Min || op.code == Opcode::Max || op.code == Opcode::RangeCount) {
            if (const ValueId known = knownResult(builder, op, facts)) {
                mapping.set(op.result(), mapping(known));
            } else if (outermost.contains(id) && function.elementOf(op.result()) == Element::I64) {
                mapping.set(op.result(), extents.try_emplace(symbolic.of(op.result()), op.result()).first->second);
            }
        } else if (op.code == Opcode::Subtract && function.elementOf(op.result()) == Element::I64) {
            if (const std::optional<analysis::Wide> constant = symbolic.of(op.result()).constant()) {
                mapping.set(op.result(), builder.index(static_cast<int64_t>(*constant)));
            }
        } else if (op.code == Opcode::FloorDivide || op.code == Opcode::Modulo) {
            const analysis::Polynomial dividend = symbolic.of(op.operands[0]);
            op.exact = facts.proves(dividend) && facts.proves(symbolic.of(op.operands[1]));
            if (op.code == Opcode::Modulo && op.exact && facts.proves(symbolic.of(op.operands[1]) - 1 - dividend)) {
                mapping.set(op.result(), mapping(op.operands[0]));
            }
        } else if (infoOf(op.code).typing == Typing::Predicate) {
            if (const std::optional<bool> holds = facts.decide(op.result())) {
                mapping.set(op.result(), builder.truth(*holds));
            }
        }
    });
    substitute(function, Function::body, mapping);
}

} // namespace

void prove(Function& function) {
    proveWith(function, analysis::Arithmetic::Wrapping);
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Wrapping);
    countFromZero(function, symbolic);
}

void proveIdeally(Function& function) {
    proveWith(function, analysis::Arithmetic::Ideal);
}

} // namespace arrayc::passes
