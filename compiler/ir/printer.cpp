#include "ir/printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <unordered_map>

namespace arrayc::ir {
namespace {

class Printer {
public:
    explicit Printer(const Function& function) : function(function) {}

    std::string run() {
        text = "fn " + function.signature.name;
        region(Function::body, 0);
        return text + "\n";
    }

private:
    std::string name(ValueId value) {
        const Type type = function.typeOf(value);
        if (const std::optional<uint64_t> bits = function[value].bits; bits && isComplex(type.element)) {
            return fmt::format("{}({:#x})", nameOf(type), *bits);
        }
        if (const std::optional<double> real = function.floatOf(value)) {
            return fmt::format("{}({})", nameOf(type), *real);
        }
        if (const std::optional<int64_t> whole = function.integerOf(value)) {
            if (type.element == Element::Bool) {
                return *whole != 0 ? "true" : "false";
            }
            const std::string digits =
                isSigned(type.element) ? fmt::format("{}", *whole) : fmt::format("{}", static_cast<uint64_t>(*whole));
            return type == Type::scalar(Element::I64) ? digits : fmt::format("{}({})", nameOf(type), digits);
        }
        return fmt::format("%{}", numbers.try_emplace(value, numbers.size()).first->second);
    }

    std::string list(const Values& values, bool typed) {
        std::vector<std::string> items;
        for (const ValueId value : values) {
            items.push_back(typed ? name(value) + ": " + nameOf(function.typeOf(value)) : name(value));
        }
        return fmt::format("{}", fmt::join(items, ", "));
    }

    static std::string attributes(const Op& op) {
        static constexpr std::array roles = {".input", ".inout", ".output", ".adopted"};
        static constexpr std::array orders = {"", ".independent", ".claimed"};
        std::string words = orders[static_cast<size_t>(op.order)];
        words += op.code == Opcode::View ? roles[static_cast<size_t>(op.role)] : "";
        words += op.code == Opcode::Check ? fmt::format(".{}", static_cast<int>(op.status)) : "";
        words += op.code == Opcode::Lanes || op.code == Opcode::ArgSort ? fmt::format(".{}", op.number) : "";
        words += op.exact ? ".exact" : "";
        words += op.strict ? ".strict" : "";
        words += op.vectorized ? ".vectorized" : "";
        words += op.streamed ? ".streamed" : "";
        words += op.onStack ? ".stack" : "";
        for (const Reducer reducer : op.reducers) {
            words += fmt::format(".{}", nameOf(reducer));
        }
        return op.text.empty() ? words : fmt::format("{} {:?}", words, op.text);
    }

    void region(RegionId id, size_t indent) {
        const Region& region = function[id];
        text += region.parameters.empty() ? " {\n" : " (" + list(region.parameters, true) + ") {\n";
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
        text += std::string(infoOf(op.code).name) + attributes(op);
        text += op.operands.empty() ? "" : " " + list(op.operands, false);
        for (const RegionId nested : op.regions) {
            text += nested == op.body() ? "" : " else";
            region(nested, indent);
        }
        text += "\n";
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
