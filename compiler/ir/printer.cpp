#include "ir/printer.h"

#include "ir/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <cmath>
#include <unordered_map>

namespace arrayc::ir {
namespace {

using spelling::wordFor;

/// As in LLVM's IR, `\` is doubled, and `"` and what is not printable ASCII are `\` and two hexadecimal digits.
std::string quoted(std::string_view text) {
    std::string escaped;
    llvm::raw_string_ostream stream(escaped);
    llvm::printEscapedString(text, stream);
    return '"' + escaped + '"';
}

std::string quotedList(std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), [](const std::string& text) { return quoted(text); });
    return fmt::format("{}", fmt::join(texts, ", "));
}

std::string constantText(const Function& function, ValueId value) {
    const Type type = function.typeOf(value);
    const uint64_t bits = function[value].bits.value_or(0);
    if (const std::optional<double> real = function.floatOf(value); real && !std::isnan(*real)) {
        const bool isSingle = type.element == Element::F32;
        return fmt::format("{}({})", nameOf(type),
                           isSingle ? fmt::to_string(static_cast<float>(*real)) : fmt::to_string(*real));
    }
    if (isInexact(type.element)) {
        return fmt::format("{}({:#x})", nameOf(type), bits);
    }
    if (type == Type::scalar(Element::Bool)) {
        return bits != 0 ? "true" : "false";
    }
    const std::string digits =
        isSigned(type.element) ? fmt::to_string(static_cast<int64_t>(bits)) : fmt::to_string(bits);
    return type == Type::scalar(Element::I64) ? digits : fmt::format("{}({})", nameOf(type), digits);
}

std::string attributesOf(const Op& op) {
    std::string words;
    const auto add = [&](bool applies, std::string_view word) { words += applies ? fmt::format(".{}", word) : ""; };
    add(op.order != Order::Sequential, wordFor(spelling::orders, op.order));
    add(op.code == Opcode::View, wordFor(spelling::roles, op.role));
    add(op.code == Opcode::Check, wordFor(spelling::statuses, op.status));
    add(op.number != 0, fmt::format("number({})", op.number));
    add(op.exact, "exact");
    add(op.strict, "strict");
    add(op.plan.parallel, "parallel");
    add(op.plan.vectorized, op.plan.lanes == 0 ? "vectorized" : fmt::format("vectorized({})", op.plan.lanes));
    add(op.plan.unroll > 1, fmt::format("unrolled({})", op.plan.unroll));
    add(op.streaming != Streaming::Never, wordFor(spelling::streamings, op.streaming));
    add(op.streamed, "streamed");
    add(op.onStack, "stack");
    add(op.shared, "shared");
    add(op.catches, "catches");
    for (const Reducer reducer : op.reducers) {
        add(true, wordFor(spelling::reducers, reducer));
    }
    words += op.text.empty() ? "" : " " + quoted(op.text);
    for (const Label& label : op.plan.labels) {
        words += " @" + label.text();
    }
    return words;
}

class Printer {
public:
    explicit Printer(const Function& function) : function(function) {}

    std::string run() {
        const Signature& signature = function.signature;
        text = fmt::format("fn.{} {}{} (\n", wordFor(spelling::floatModes, function.floatMode), signature.name,
                           signature.comment.empty() ? "" : " " + quoted(signature.comment));
        const Values& parameters = function[Function::body].parameters;
        for (size_t position = 0; position < parameters.size(); ++position) {
            const bool hasSlot = position < signature.slots.size();
            text += "  " + list({parameters[position]}, true) + (hasSlot ? slot(signature.slots[position]) : "") + "\n";
        }
        text += ")";
        body(Function::body, 0, "");
        return text + "\n";
    }

private:
    static std::string slot(const Slot& slot) {
        const std::vector<std::string> attributes = slot.attributeTexts();
        return fmt::format(" = {} {} {}{}{}", wordFor(spelling::slotRoles, slot.role), quoted(slot.name),
                           nameOf(slot.element), slot.dimensions.empty() ? "" : "[" + quotedList(slot.dimensions) + "]",
                           attributes.empty() ? "" : " " + quotedList(attributes));
    }

    std::string name(ValueId value) {
        return function.isConstant(value)
                   ? constantText(function, value)
                   : fmt::format("%{}", numbers.try_emplace(value, numbers.size()).first->second);
    }

    std::string list(const Values& values, bool typed) {
        std::vector<std::string> items;
        for (const ValueId value : values) {
            items.push_back(typed ? name(value) + ": " + nameOf(function.typeOf(value)) : name(value));
        }
        return fmt::format("{}", fmt::join(items, ", "));
    }

    void body(RegionId id, size_t indent, const std::string& comment) {
        const Region& region = function[id];
        text += comment.empty() ? " {\n" : " {  # " + comment + "\n";
        for (const OpId op : region.ops) {
            operation(function[op], indent + 2);
        }
        if (!region.yields.empty()) {
            text += std::string(indent + 2, ' ') + "yield " + list(region.yields, false) + "\n";
        }
        text += std::string(indent, ' ') + "}";
    }

    void operation(const Op& op, size_t indent) {
        text += std::string(indent, ' ');
        text += op.results.empty() ? "" : list(op.results, true) + " = ";
        text += std::string(infoOf(op.code).name) + attributesOf(op);
        text += op.operands.empty() ? "" : " " + list(op.operands, false);
        for (const RegionId nested : op.regions) {
            const Values& parameters = function[nested].parameters;
            text += nested == op.body() ? "" : " else";
            text += parameters.empty() ? "" : " (" + list(parameters, true) + ")";
            body(nested, indent, op.plan.purpose);
        }
        text += op.regions.empty() && !op.plan.purpose.empty() ? "  # " + op.plan.purpose + "\n" : "\n";
    }

    const Function& function;
    std::string text;
    std::unordered_map<ValueId, size_t> numbers;
};

} // namespace

std::string print(const Function& function) {
    return Printer(function).run();
}

} // namespace arrayc::ir
