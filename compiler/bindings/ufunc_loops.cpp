#include "bindings/ufunc_loops.h"

#include "bindings/python_names.h"
#include "ir/walk.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <functional>
#include <span>

namespace arrayc::bindings {
namespace {

/// The user's own names could hide what a loop needs.
std::string operandName(size_t position) {
    return fmt::format("arrayc_{}", position);
}

/// A parameter or a result.
struct Operand {
    std::string name;
    std::string_view element;
    std::vector<std::string> core;

    [[nodiscard]] std::string type() const {
        return core.empty() ? std::string(element) : fmt::format("{}[{}]", element, fmt::join(core, ", "));
    }
    [[nodiscard]] std::string typeOfAll() const {
        return fmt::format("{}[arrayc_count{}{}]", element, core.empty() ? "" : ", ", fmt::join(core, ", "));
    }
};

template <typename Describe>
std::string listOf(std::span<const Operand> operands, Describe describe) {
    return fmt::to_string(fmt::join(llvm::map_range(operands, describe), ", "));
}

class LoopWriter {
public:
    explicit LoopWriter(const ir::Function& function)
        : signature(function.signature), ufunc(*signature.ufunc), names(signature),
          start(function.floatMode == ir::FloatMode::Default ? "export fn"
                : function.floatMode == ir::FloatMode::Fast  ? "@fp(fast) export fn"
                                                             : "@fp(strict) export fn"),
          kernel(signature.name + "_kernel") {
        for (const ir::Slot& slot : signature.slots) {
            const size_t position = parameters.size() + results.size();
            if (slot.isParameter() || slot.role == ir::Slot::Role::Output) {
                (slot.isParameter() ? parameters : results)
                    .push_back({operandName(position), nameOf(slot.element), ufunc.cores[position]});
            }
        }
    }

    [[nodiscard]] std::string alias() const {
        return fmt::format("fn {}({}) => {}({})\n", kernel,
                           listOf(parameters, [](const Operand& each) { return each.name + ": " + each.type(); }),
                           signature.sourceName, listOf(parameters, std::mem_fn(&Operand::name)));
    }

    [[nodiscard]] std::string loops() const {
        const bool folds = ufunc.isElementwise() && parameters.size() == 2 && results.size() == 1 &&
                           parameters[0].element == results[0].element;
        return dense() + (ufunc.isElementwise() ? strided() : "") + (folds ? fold() + running() : "");
    }

private:
    [[nodiscard]] std::string declared(std::span<const Operand> operands, std::string_view marks) const {
        return listOf(operands,
                      [&](const Operand& each) { return fmt::format("{}{}: {}", marks, each.name, each.typeOfAll()); });
    }

    [[nodiscard]] static std::string items(std::span<const Operand> operands) {
        return listOf(operands, [](const Operand& each) { return each.name + "[arrayc_item]"; });
    }

    [[nodiscard]] std::string dense() const {
        return fmt::format("{} {}({}) -> ({}) => [{}({}) for arrayc_item in 0..arrayc_count]\n", start, names.dense,
                           declared(parameters, ""), declared(results, ""), kernel, items(parameters));
    }

    [[nodiscard]] std::string strided() const {
        return fmt::format("{} {}({}, {}) {{\n    parfor arrayc_item in 0..arrayc_count {{ {} = {}({}) }}\n}}\n", start,
                           names.strided, declared(parameters, "@strided "), declared(results, "@strided inout "),
                           items(results), kernel, items(parameters));
    }

    [[nodiscard]] std::string fold() const {
        const std::string_view total = results[0].element;
        const std::string& terms = parameters[1].name;
        const std::string head = fmt::format("{0} {1}(first: {2}, {3}) -> {2}", start, names.fold, total,
                                             declared(std::span(parameters).last(1), "@strided "));
        if (!ufunc.identity.empty() && parameters[1].element == total) {
            return fmt::format("{0} => {1}(first, reduce({1}, {2}({3}), {4}))\n", head, kernel, total, ufunc.identity,
                               terms);
        }
        return fmt::format("{} {{\n    var total = first\n    for i in 0..arrayc_count {{ total = {}(total, {}[i]) }}\n"
                           "    return total\n}}\n",
                           head, kernel, terms);
    }

    [[nodiscard]] std::string running() const {
        return fmt::format("{} {}(first: {}, {}, {}) {{\n    var total = first\n"
                           "    for i in 0..arrayc_count {{ total = {}(total, {}[i]); {}[i] = total }}\n}}\n",
                           start, names.running, results[0].element,
                           declared(std::span(parameters).last(1), "@strided "), declared(results, "@strided inout "),
                           kernel, parameters[1].name, results[0].name);
    }

    const ir::Signature& signature;
    const ir::Ufunc& ufunc;
    LoopNames names;
    std::string_view start;
    std::string kernel;
    std::vector<Operand> parameters;
    std::vector<Operand> results;
};

} // namespace

LoopNames::LoopNames(const ir::Signature& signature)
    : dense(signature.name + "_dense"), strided(signature.name + "_strided"), fold(signature.name + "_fold"),
      running(signature.name + "_running") {}

std::vector<std::string> LoopNames::all() const {
    std::vector<std::string> names = {dense, strided, fold, running};
    for (const int64_t length : shortLengths) {
        names.push_back(shortLoopName(dense, length));
    }
    return names;
}

std::string shortLoopName(const std::string& denseName, int64_t length) {
    return fmt::format("{}{}", denseName, length);
}

LoopSource writeLoops(const ir::Function& function) {
    const LoopWriter writer(function);
    return {writer.alias(), writer.loops()};
}

void rewordChecks(ir::Function& loop, const ir::Signature& ufunc) {
    std::vector<std::string> names = pythonParametersOf(ufunc);
    for (const ir::Slot& slot : ufunc.slots) {
        if (slot.role == ir::Slot::Role::Output) {
            names.push_back(slot.name.empty() ? "out" : slot.name);
        }
    }
    walk(loop, ir::Function::body, [&](ir::OpId id) {
        ir::Op& op = loop[id];
        if (op.code != ir::Opcode::Check || op.span.file != loop.signature.span.file) {
            return;
        }
        op.text.replace(0, op.text.find(": "), pythonNameOf(ufunc));
        for (const auto [position, name] : llvm::enumerate(names)) {
            const std::string own = fmt::format("'{}'", operandName(position));
            if (const size_t start = op.text.find(own); start != std::string::npos) {
                op.text.replace(start, own.size(), fmt::format("'{}'", name));
            }
        }
    });
}

} // namespace arrayc::bindings
