#include "ir/verifier.h"

#include "ir/typing.h"
#include "ir/walk.h"

#include <fmt/format.h>

namespace arrayc::ir {
namespace {

[[noreturn]] void fail(const Op& op, std::string_view rule) {
    throw Problem{op.span, fmt::format("'{}' {}", infoOf(op.code).name, rule)};
}

/// A function's own parameters and yields have no operation to blame.
[[noreturn]] void fail(const Function& function, const Op* op, std::string_view rule) {
    if (op != nullptr) {
        fail(*op, rule);
    }
    throw Problem{function.signature.span, fmt::format("the function {}", rule)};
}

/// Checks that each value is defined once and before its uses, and the types of each operation.
class Verifier {
public:
    explicit Verifier(const Function& function) : function(function), states(function.valueCount()) {}

    /// `owner` is blamed for the region's parameters and yields.
    void region(RegionId id, const Op* owner) {
        define(owner, function[id].parameters);
        for (const OpId op : function[id].ops) {
            operation(op);
        }
        use(owner, function[id].yields);
        end(function[id].parameters);
        for (const OpId op : function[id].ops) {
            end(function[op].results);
        }
    }

private:
    enum class State : uint8_t { Undefined, Visible, Ended };

    void define(const Op* op, const Values& values) {
        for (const ValueId value : values) {
            if (std::exchange(states[value.index], State::Visible) != State::Undefined) {
                fail(function, op, "defines a value again");
            }
            if (function.typeOf(value).isArray && function.definitionOf(value) == nullptr) {
                fail(function, op, "has an array as a parameter");
            }
        }
    }

    void use(const Op* op, const Values& values) {
        for (const ValueId value : values) {
            if (!value || (!function.isConstant(value) && states[value.index] != State::Visible)) {
                fail(function, op, "uses a value that is not defined there");
            }
        }
    }

    void end(const Values& values) {
        for (const ValueId value : values) {
            states[value.index] = State::Ended;
        }
    }

    void operation(OpId id) {
        const Op& op = function[id];
        for (const RegionId nested : op.regions) {
            region(nested, &op);
        }
        use(&op, op.operands);
        if (std::ranges::any_of(op.results, [&](ValueId result) { return function[result].definition != id; })) {
            fail(op, "is not the definition of its result");
        }
        if (const std::string_view error = findTypeError(function, op); !error.empty()) {
            fail(op, error);
        }
        define(&op, op.results);
    }

    const Function& function;
    std::vector<State> states;
};

void verifySignature(const Function& function) {
    const Region& body = function[Function::body];
    bool hasPointers = false;
    for (size_t position = 0; position < body.parameters.size(); ++position) {
        const Slot& slot = function.signature.slots.at(position);
        const bool counts = slot.role == Slot::Role::Size || slot.role >= Slot::Role::Strides;
        const bool follows = slot.role < Slot::Role::Strides ||
                             (position > 0 && !function.signature.slots[position - 1].dimensions.empty());
        if (function.typeOf(body.parameters[position]) !=
                Type::scalar(slot.isByValue() ? slot.element : Element::Pointer) ||
            slot.element > (slot.isByValue() ? Element::F64 : Element::C128) ||
            (counts && slot.element != Element::I64) || !follows ||
            slot.dimensions.size() > (slot.isByValue() ? 0U : maximumRank)) {
            throw Problem{function.signature.span, fmt::format("parameter {} does not suit its role", position + 1)};
        }
        hasPointers = hasPointers || !slot.isByValue();
    }
    const auto isNumber = [&](ValueId value) {
        return function.typeOf(value) == Type::scalar(std::min(function.elementOf(value), Element::C128));
    };
    if (!body.yields.empty() && (hasPointers || !std::ranges::all_of(body.yields, isNumber))) {
        throw Problem{function.signature.span, "only a function of scalars can yield, and only numbers"};
    }
}

void verifyView(const Function& function, const Op& view) {
    const Values& parameters = function[Function::body].parameters;
    const size_t position = std::ranges::find(parameters, view.operands.back()) - parameters.begin();
    if (position == parameters.size()) {
        fail(view, "must show a parameter, unless it adopts an array");
    }
    const Slot& slot = function.signature.slots[position];
    const Role role = slot.role == Slot::Role::Inout                                       ? Role::Inout
                      : slot.role == Slot::Role::Output || slot.role == Slot::Role::Length ? Role::Output
                                                                                           : Role::Input;
    if (view.role != role || partOf(function.elementOf(view.result())) != partOf(slot.element)) {
        fail(view, "does not have the role and the type of its parameter");
    }
}

/// The views of the arguments come before the one `Enter`, in the body itself.
void verifyEntry(const Function& function) {
    bool entered = false;
    for (const OpId outer : function[Function::body].ops) {
        walk(function, outer, [&](OpId id) {
            const Op& op = function[id];
            const bool showsArgument = op.code == Opcode::View && op.role != Role::Adopted;
            if ((showsArgument || op.code == Opcode::Enter) && (entered || id != outer)) {
                fail(op, "belongs to the entry: outside all regions, and up to the first 'enter'");
            }
            if (showsArgument) {
                verifyView(function, op);
            }
            entered = entered || op.code == Opcode::Enter;
        });
    }
    if (!entered && function[Function::body].yields.empty()) {
        throw Problem{function.signature.span, "a function that yields nothing needs an 'enter'"};
    }
}

} // namespace

std::optional<Problem> verify(const Function& function) {
    try {
        Verifier(function).region(Function::body, nullptr);
    } catch (const Problem& problem) {
        return problem;
    }
    return std::nullopt;
}

std::optional<Problem> verifyWhole(const Function& function) {
    try {
        verifySignature(function);
        if (std::optional<Problem> problem = verify(function)) {
            return problem;
        }
        verifyEntry(function);
    } catch (const Problem& problem) {
        return problem;
    }
    return std::nullopt;
}

} // namespace arrayc::ir
