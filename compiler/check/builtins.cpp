#include "check/builtins.h"

#include <fmt/ranges.h>

namespace arrayc::check {
namespace {

Value print(Context& context, const Arguments& arguments) {
    arguments.expect(context, 0, SIZE_MAX);
    const auto printValue = [&](const Value& value, const auto& self) -> void {
        if (const auto* text = value.as<std::string>()) {
            if (!text->empty()) {
                context.builder.append({.code = ir::Opcode::Print, .text = *text});
            }
        } else if (const auto* tuple = value.as<Tuple>()) {
            for (const Value& item : *tuple) {
                self(item, self);
            }
        } else {
            const Tensor tensor = atRunTime(context, expectTensor(context, value, "what is printed"));
            const ValueId dense = context.builder.allocate(tensor.element(), tensor.shape());
            write(context, whole(context, dense), tensor);
            Values operands = tensor.shape();
            operands.insert(operands.begin(), dense);
            context.builder.append({.code = ir::Opcode::Print, .operands = operands});
        }
    };
    for (const Arguments::Item& item : arguments.positional) {
        const At at(context, item.span);
        printValue(item.value, printValue);
    }
    context.builder.append({.code = ir::Opcode::Print});
    return Nothing{};
}

BuiltinTable makeTable() {
    BuiltinTable table = {{"print", print}};
    addElementwiseBuiltins(table);
    addReductionBuiltins(table);
    addArrayBuiltins(table);
    for (const char* name :
         {"real", "imag", "conj", "angle", "complex", "map", "reduce", "scan", "reshape", "concat", "stack", "roll",
          "pad", "sort", "argsort", "searchsorted", "nonzero", "uniform", "normal"}) {
        table[name] = [](Context& context, const Arguments& arguments) -> Value {
            context.refuse(fmt::format("'{}'", arguments.callee));
        };
    }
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
    if (generator && least > 0) {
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

const BuiltinTable& builtins() {
    static const BuiltinTable table = makeTable();
    return table;
}

bool isPreludeOnly(std::string_view name) {
    return name == "mad" || name == "has_fma" || name == "rsqrt_estimate";
}

} // namespace arrayc::check
