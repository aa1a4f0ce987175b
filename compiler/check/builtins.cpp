#include "check/builtins.h"

#include "check/window.h"

#include <fmt/ranges.h>

namespace arrayc::check {
namespace {

/// Copies the numbers of a value to dense arrays, and adds the operations that print it to `line`.
void prepareItems(Context& context, const Value& value, std::vector<ir::Op>& line) {
    if (const auto* text = value.as<std::string>()) {
        if (!text->empty()) {
            line.push_back({.code = ir::Opcode::Print, .span = context.builder.span, .text = *text});
        }
    } else if (const auto* tuple = value.as<Tuple>()) {
        for (const Value& item : *tuple) {
            prepareItems(context, item, line);
        }
    } else {
        const Tensor tensor = atRunTime(context, expectTensor(context, value, "what is printed"));
        const ValueId dense = context.builder.allocate(tensor.element(), tensor.shape());
        write(context, whole(context, dense), tensor);
        Values operands = tensor.shape();
        operands.insert(operands.begin(), dense);
        line.push_back({.code = ir::Opcode::Print, .span = context.builder.span, .operands = operands});
    }
}

// Nothing may fail once a line is begun, or its start would be left over for the thread's next one.
Value print(Context& context, const Arguments& arguments) {
    arguments.expect(context, 0, SIZE_MAX);
    std::vector<ir::Op> line;
    for (const Arguments::Item& item : arguments.positional) {
        const At at(context, item.span);
        prepareItems(context, item.value, line);
    }
    for (ir::Op& op : line) {
        context.builder.append(std::move(op));
    }
    context.builder.append({.code = ir::Opcode::Print});
    return Nothing{};
}

BuiltinTable makeTable() {
    BuiltinTable table = {{"print", print}};
    addElementwiseBuiltins(table);
    addReductionBuiltins(table);
    addArrayBuiltins(table);
    addShapeBuiltins(table);
    addFoldBuiltins(table);
    addOrderBuiltins(table);
    addRandomBuiltins(table);
    // It extends some of the others.
    addComplexBuiltins(table);
    return table;
}

} // namespace

void Arguments::expect(Context& context, size_t least, size_t most,
                       std::initializer_list<std::string_view> options) const {
    for (const auto& [name, item] : named) {
        if (std::ranges::find(options, name) == options.end()) {
            context.failAt(item.span, fmt::format("'{}' has no option '{}'", callee, name),
                           options.size() == 0 ? "" : fmt::format("its options are {}", fmt::join(options, ", ")));
        }
    }
    if (generator && most > 0) {
        context.fail(fmt::format("'{}' cannot take a generator", callee), "make an array of it: [... for i in 0..n]");
    }
    if (positional.size() < least || positional.size() > most) {
        const std::string count = least == most      ? fmt::format("{}", least)
                                  : most == SIZE_MAX ? fmt::format("at least {}", least)
                                                     : fmt::format("{} to {}", least, most);
        context.fail(
            fmt::format("'{}' takes {} argument{}, not {}", callee, count, count == "1" ? "" : "s", positional.size()),
            options.size() > 0 && positional.size() > most ? "options are named, as in axis=0" : "");
    }
}

Tensor Arguments::tensor(Context& context, size_t position) const {
    const At at(context, positional[position].span);
    return expectTensor(context, positional[position].value, fmt::format("this argument of '{}'", callee));
}

std::vector<Tensor> Arguments::tensors(Context& context) const {
    std::vector<Tensor> all;
    all.reserve(positional.size());
    for (size_t position = 0; position < positional.size(); ++position) {
        all.push_back(tensor(context, position));
    }
    return all;
}

const Arguments::Item* Arguments::option(const std::string& name) const {
    const auto found = named.find(name);
    return found == named.end() ? nullptr : &found->second;
}

TypeValue Arguments::type(Context& context) const {
    const auto* given = positional[0].value.as<TypeValue>();
    if (given == nullptr) {
        context.failAt(
            positional[0].span,
            fmt::format("'{}' takes a type with a shape, not {}", callee, context.describe(positional[0].value)),
            fmt::format("write it as in {}(f64[n, m]{})", callee, positional.size() > 1 ? ", ..." : ""));
    }
    return *given;
}

ValueId Arguments::integer(Context& context, size_t position) const {
    const At at(context, positional[position].span);
    return expectInteger(context, positional[position].value, fmt::format("this argument of '{}'", callee));
}

size_t Arguments::axis(Context& context, size_t rank) const {
    if (rank == 0) {
        context.fail(fmt::format("'{}' needs an array, not a scalar", callee));
    }
    const Item* given = option("axis");
    if (given == nullptr) {
        return 0;
    }
    const At at(context, given->span);
    return resolveAxis(context, expectConstant(context, given->value, "the axis"), rank);
}

std::vector<bool> Arguments::axes(Context& context, size_t rank) const {
    const Item* given = option("axis");
    std::vector<bool> chosen(rank, given == nullptr);
    if (given == nullptr) {
        return chosen;
    }
    const At at(context, given->span);
    for (const Value& each : itemsOf(given->value)) {
        const size_t position = resolveAxis(context, expectConstant(context, each, "an axis"), rank);
        if (chosen[position]) {
            context.fail(fmt::format("axis {} is given twice", position));
        }
        chosen[position] = true;
    }
    return chosen;
}

size_t Arguments::choice(Context& context, const std::string& name,
                         std::initializer_list<std::string_view> choices) const {
    const Item* given = option(name);
    if (given == nullptr) {
        return 0;
    }
    const auto* text = given->value.as<std::string>();
    const auto* found = text != nullptr ? std::ranges::find(choices, *text) : choices.end();
    if (found == choices.end()) {
        context.failAt(given->span, fmt::format(R"('{}' must be one of "{}")", name, fmt::join(choices, R"(", ")")));
    }
    return found - choices.begin();
}

const BuiltinTable& builtins() {
    static const BuiltinTable table = makeTable();
    return table;
}

bool isPreludeOnly(std::string_view name) {
    return name == "mad" || name == "has_fma" || name == "known_at_least" || name == "rsqrt_estimate";
}

} // namespace arrayc::check
