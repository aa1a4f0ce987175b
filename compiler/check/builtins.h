#pragma once

#include "check/conversion.h"
#include "check/nest.h"

#include <functional>

namespace arrayc::check {

/// One element of a generator, inside the nest that runs through them.
struct Generated {
    Value element;
    /// If there is just one range: the index of its loop, and the start and step of its variable.
    ValueId index;
    ValueId low;
    ValueId step;
};

/// The evaluated arguments of a call of a builtin.
struct Arguments {
    struct Item {
        Value value;
        Span span;
    };

    std::string callee;
    std::vector<Item> positional;
    std::map<std::string, Item> named;
    /// Stands in for the last positional argument. It opens its loops in the nest, and may be called again.
    std::function<Generated(Nest&)> generator;

    /// Fails unless the call has this many positional arguments, and no named ones but `options`. A generator is
    /// accepted only where `most` is 0.
    void expect(Context& context, size_t least, size_t most,
                std::initializer_list<std::string_view> options = {}) const;
    [[nodiscard]] Tensor tensor(Context& context, size_t position) const;
    [[nodiscard]] std::vector<Tensor> tensors(Context& context) const;
    /// The first argument.
    [[nodiscard]] TypeValue type(Context& context) const;
    [[nodiscard]] ValueId integer(Context& context, size_t position) const;
    [[nodiscard]] const Item* option(const std::string& name) const;
    /// The one axis of `axis=`, or 0.
    [[nodiscard]] size_t axis(Context& context, size_t rank) const;
    /// For each axis, whether `axis=` names it, alone or in a tuple. Without the option, all are chosen.
    [[nodiscard]] std::vector<bool> axes(Context& context, size_t rank) const;
    /// The position among `choices` of a string option, or 0.
    [[nodiscard]] size_t choice(Context& context, const std::string& name,
                                std::initializer_list<std::string_view> choices) const;
};

using BuiltinFunction = std::function<Value(Context&, const Arguments&)>;
using BuiltinTable = std::map<std::string, BuiltinFunction, std::less<>>;

/// Every builtin function by name, those that only the prelude may call included.
const BuiltinTable& builtins();
bool isPreludeOnly(std::string_view name);

void addElementwiseBuiltins(BuiltinTable& table);
void addReductionBuiltins(BuiltinTable& table);
void addArrayBuiltins(BuiltinTable& table);
void addComplexBuiltins(BuiltinTable& table);
void addFoldBuiltins(BuiltinTable& table);
void addOrderBuiltins(BuiltinTable& table);
void addRandomBuiltins(BuiltinTable& table);
void addShapeBuiltins(BuiltinTable& table);

/// `min(a, b, ...)` or `max(a, b, ...)`.
Tensor elementwiseExtreme(Context& context, bool largest, std::vector<Tensor> operands);
Tensor matrixProduct(Context& context, const Tensor& left, const Tensor& right);
/// `[a, b, c]`, of at least one item.
Tensor arrayLiteral(Context& context, std::vector<Tensor> items);

} // namespace arrayc::check
