#include "explain/formulas.h"

#include "analysis/formula.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/SaveAndRestore.h>

namespace arrayc::explain {

using namespace ir;

namespace {

/// A longer formula helps nobody.
constexpr int deepestFormula = 4;

} // namespace

Formulas::Formulas(const Function& function) : function(function), symbolic(function, analysis::Arithmetic::Ideal) {
    for (size_t slot = 0; slot < function.signature.slots.size(); ++slot) {
        names[function[Function::body].parameters[slot]] = function.signature.slots[slot].name;
    }
    walk(function, Function::body, [&](OpId id) {
        if (const Op& op = function[id]; isLoop(op.code) && !op.plan.labels.empty()) {
            names[function.indexOf(op)] = op.plan.labels.front().loop;
        }
    });
}

std::string Formulas::of(ValueId extent) {
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    return formulaOf(symbolic, symbolic.unlessEmpty(symbolic.of(extent)), [&](ValueId value) { return nameOf(value); });
}

std::string Formulas::ofArray(ValueId array) {
    std::vector<std::string> extents;
    for (const ValueId extent : function.shapeOf(array)) {
        extents.push_back(of(extent));
    }
    return fmt::format("{}[{}]", ir::nameOf(function.elementOf(array)), fmt::join(extents, ", "));
}

std::string Formulas::nameOf(ValueId value) {
    const Op* op = function.definitionOf(value);
    if (names.contains(value) || op == nullptr || depth > deepestFormula) {
        return names.contains(value) ? names.at(value) : "?";
    }
    switch (op->code) {
    case Opcode::Size:
        return of(op->operands[0]);
    case Opcode::Select:
        return function.integerOf(op->operands[2]) == 0 ? of(op->operands[1]) : "?";
    case Opcode::Add:
    case Opcode::Subtract:
    case Opcode::Multiply:
    case Opcode::SaturatingMultiply:
    case Opcode::FloorDivide:
    case Opcode::Modulo: {
        static const std::map<Opcode, std::string_view> symbols = {
            {Opcode::Add, "+"}, {Opcode::Subtract, "-"}, {Opcode::FloorDivide, "//"}, {Opcode::Modulo, "%"}};
        const auto operand = [&](size_t position) {
            const std::string text = of(op->operands[position]);
            return text.find(' ') == std::string::npos ? text : "(" + text + ")";
        };
        return fmt::format("({} {} {})", operand(0), symbols.contains(op->code) ? symbols.at(op->code) : "*",
                           operand(1));
    }
    case Opcode::Load: {
        std::vector<std::string> indices;
        for (const ValueId index : function.indicesOf(*op)) {
            indices.push_back(of(index));
        }
        const std::string& array = function.definitionOf(op->operands[0])->text;
        return array.empty() ? "?" : fmt::format("{}[{}]", array, fmt::join(indices, ", "));
    }
    default:
        return "?";
    }
}

} // namespace arrayc::explain
