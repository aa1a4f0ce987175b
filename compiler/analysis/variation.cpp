#include "analysis/variation.h"

namespace arrayc::analysis {

using namespace ir;

Variation::Variation(const Function& function, OpId loop) : function(function) {
    kinds[function.indexOf(function[loop])] = Kind::Linear;
    strides[function.indexOf(function[loop])] = 1;
    visit(function[loop].body());
}

Variation::Kind Variation::operator[](ValueId value) const {
    const auto found = kinds.find(value);
    return found == kinds.end() ? Kind::Uniform : found->second;
}

bool Variation::diverges(const Op& op) const {
    return !isUniform(op.operands[0]) || (op.code == Opcode::While && !isUniform(function[op.body()].yields.back()));
}

std::optional<int64_t> Variation::strideOf(ValueId value) const {
    if (isUniform(value)) {
        return 0;
    }
    const auto found = strides.find(value);
    return (*this)[value] == Kind::Linear && found != strides.end() ? std::optional(found->second) : std::nullopt;
}

void Variation::visit(RegionId region) {
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        if (isLoop(op.code)) {
            visitLoop(op);
        } else if (op.code == Opcode::If) {
            visit(op.regions[0]);
            visit(op.regions[1]);
            for (size_t slot = 0; slot < op.results.size(); ++slot) {
                if (diverges(op) || !isUniform(function[op.regions[0]].yields[slot]) ||
                    !isUniform(function[op.regions[1]].yields[slot])) {
                    kinds[op.results[slot]] = Kind::Varying;
                }
            }
        } else if (op.code == Opcode::Allocate) {
            kinds[op.result()] = Kind::Varying;
        } else if (!op.results.empty() &&
                   !std::ranges::all_of(op.operands, [&](ValueId value) { return isUniform(value); })) {
            visitArithmetic(op);
        }
    }
}

// The lanes that are still in a loop are in the same iteration of it, so its index is uniform, and so may its
// carried values be. Its results are not, if lanes leave at different times.
void Variation::visitLoop(const Op& loop) {
    const Region& body = function[loop.body()];
    const auto spread = [&](std::span<const ValueId> sources) {
        bool changed = false;
        for (size_t slot = 0; slot < loop.results.size(); ++slot) {
            if (!isUniform(sources[slot]) && isUniform(body.parameters[slot + 1])) {
                kinds[body.parameters[slot + 1]] = Kind::Varying;
                changed = true;
            }
        }
        return changed;
    };
    spread(std::span(loop.operands).subspan(1));
    do {
        visit(loop.body());
    } while (spread(body.yields));
    for (size_t slot = 0; slot < loop.results.size(); ++slot) {
        if (diverges(loop) || !isUniform(body.parameters[slot + 1])) {
            kinds[loop.results[slot]] = Kind::Varying;
        }
    }
}

void Variation::visitArithmetic(const Op& op) {
    const ValueId result = op.result();
    const bool linear = isPolynomial(op.code) && function.elementOf(result) == Element::I64 &&
                        (*this)[op.operands[0]] != Kind::Varying && (*this)[op.operands[1]] != Kind::Varying &&
                        (op.code != Opcode::Multiply || isUniform(op.operands[0]) || isUniform(op.operands[1]));
    kinds[result] = linear ? Kind::Linear : Kind::Varying;
    if (!linear) {
        return;
    }
    const auto factor = [&](ValueId value) {
        return op.code == Opcode::Multiply && isUniform(value) ? function.integerOf(value) : strideOf(value);
    };
    const std::optional<uint64_t> left = factor(op.operands[0]);
    const std::optional<uint64_t> right = factor(op.operands[1]);
    if (left && right) {
        strides[result] = static_cast<int64_t>(op.code == Opcode::Add        ? *left + *right
                                               : op.code == Opcode::Subtract ? *left - *right
                                                                             : *left * *right);
    }
}

} // namespace arrayc::analysis
