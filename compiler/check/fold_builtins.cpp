// The builtins that take a function, and the scans.

#include "analysis/effects.h"
#include "check/fold.h"
#include "check/reduction_source.h"
#include "check/window.h"

#include <fmt/format.h>

#include <algorithm>

namespace arrayc::check {

using ir::Opcode;
using ir::Reducer;

namespace {

void requireFunction(Context& context, const Arguments& arguments) {
    const auto& [value, span] = arguments.positional[0];
    if (value.as<Tensor>() != nullptr || value.as<Tuple>() != nullptr) {
        context.failAt(span, fmt::format("the first argument of '{}' must be a function, not {}", arguments.callee,
                                         context.describe(value)));
    }
}

Value mapFunction(Context& context, const Arguments& arguments) {
    arguments.expect(context, 2, SIZE_MAX);
    requireFunction(context, arguments);
    std::vector<Tensor> operands;
    for (size_t position = 1; position < arguments.positional.size(); ++position) {
        const Tensor operand = arguments.tensor(context, position);
        operands.push_back(operand.rank() > 0 ? atRunTime(context, operand) : operand);
    }
    const Values shape = broadcastShapes(context, operands, "map over");
    if (shape.empty()) {
        return context.call(arguments.positional[0].value, Tuple(operands.begin(), operands.end()));
    }
    Nest nest(context);
    Values indices;
    for (const ValueId extent : shape) {
        indices.push_back(nest.addLoop(extent));
    }
    Tuple elements;
    for (const Tensor& operand : operands) {
        elements.emplace_back(
            operand.rank() == 0 ? operand : scalar(operand.kind, broadcastElementAt(context, operand, indices)));
    }
    return collect(context, nest, shape, indices, context.call(arguments.positional[0].value, elements));
}

/// The arguments of `reduce` or `scan`. Tuples are taken apart into their tensors, and put together again for `f`.
class UserOperator {
public:
    /// The identity is converted at the end of the region `outside`.
    UserOperator(Context& context, const Arguments& arguments, ir::RegionId outside)
        : context(context), function(arguments.positional[0]), form(arguments.positional[2].value) {
        requireFunction(context, arguments);
        {
            const At at(context, arguments.positional[2].span);
            arrays = takeApart(form, "the operand");
        }
        stretchArrays();
        const At at(context, arguments.positional[1].span);
        const std::vector<Tensor> identities = takeApart(arguments.positional[1].value, "the identity");
        for (size_t slot = 0; slot < arrays.size(); ++slot) {
            const Kind kind = identities[slot].kind.weak
                                  ? arrays[slot].kind
                                  : commonKind(context, std::array{identities[slot], arrays[slot]});
            arrays[slot] = cast(context, arrays[slot], kind);
            const llvm::SaveAndRestore there(context.builder.region, outside);
            monoid.identity.push_back(conform(context, identities[slot], {kind.element}, "the identity").value);
        }
        monoid.combine = [this](const Values& left, const Values& right) { return combine(left, right); };
    }
    UserOperator(const UserOperator&) = delete;
    UserOperator& operator=(const UserOperator&) = delete;
    ~UserOperator() = default;

    std::vector<Tensor> arrays;
    Monoid monoid;

    [[nodiscard]] Value putTogether(std::span<const Tensor> tensors) const { return putTogether(form, tensors); }

    /// The reducer that the function applies to each pair of scalars, if it does no more than that.
    std::optional<std::vector<Reducer>> findReducers() {
        ir::Function& code = context.function;
        const ir::RegionId trial = code.addRegion();
        std::array<Values, 2> sides;
        for (Values& side : sides) {
            for (const Tensor& array : arrays) {
                side.push_back(code.addParameter(trial, ir::Type::scalar(array.element())));
            }
        }
        Values results;
        context.builder.within(trial, [&] { results = combine(sides[0], sides[1]); });
        std::vector<Reducer> reducers;
        for (size_t slot = 0; slot < results.size(); ++slot) {
            const std::optional<Reducer> reducer = reducerGiving(results[slot], {sides[0][slot], sides[1][slot]});
            if (!reducer) {
                return std::nullopt;
            }
            reducers.push_back(*reducer);
        }
        const auto doesMore = [&](ir::OpId op) {
            const analysis::Effects effects = analysis::effectsOf(code, op);
            return effects.checks || effects.prints;
        };
        return std::ranges::none_of(code[trial].ops, doesMore) ? std::optional(reducers) : std::nullopt;
    }

private:
    std::vector<Tensor> takeApart(const Value& value, std::string_view role) const {
        std::vector<Tensor> tensors;
        takeApart(value, form, role, tensors);
        return tensors;
    }

    void takeApart(const Value& value, const Value& like, std::string_view role, std::vector<Tensor>& tensors) const {
        const auto* items = like.as<Tuple>();
        if (items == nullptr || items->empty()) {
            tensors.push_back(expectTensor(context, value, role));
            return;
        }
        if (value.as<Tuple>() == nullptr || value.as<Tuple>()->size() != items->size()) {
            context.fail(fmt::format("{} must be {}, like the operand, not {}", role, context.describe(like),
                                     context.describe(value)));
        }
        for (size_t item = 0; item < items->size(); ++item) {
            takeApart((*value.as<Tuple>())[item], (*items)[item], role, tensors);
        }
    }

    /// Takes the tensors that it uses off the front.
    static Value putTogether(const Value& like, std::span<const Tensor>& tensors) {
        if (like.as<Tuple>() == nullptr) {
            return std::exchange(tensors, tensors.subspan(1)).front();
        }
        Tuple items;
        for (const Value& item : *like.as<Tuple>()) {
            items.push_back(putTogether(item, tensors));
        }
        return items;
    }

    void stretchArrays() {
        const Values shape = broadcastShapes(context, arrays, "combine");
        for (Tensor& array : arrays) {
            const Tensor own = atRunTime(context, array);
            array = own.shape() == shape ? own : tabulate(context, shape, own.kind.weak, [&](const Values& indices) {
                return broadcastElementAt(context, own, indices);
            });
        }
    }

    Values combine(const Values& left, const Values& right) {
        Tuple operands;
        for (const Values& side : {left, right}) {
            std::vector<Tensor> scalars;
            for (const ValueId value : side) {
                scalars.push_back(scalar(arrays[scalars.size()].kind, value));
            }
            operands.push_back(putTogether(scalars));
        }
        const Value result = context.call(function.value, operands);
        const At at(context, function.span);
        constexpr const char* role = "what the function gives";
        Values combined;
        for (const Tensor& tensor : takeApart(result, role)) {
            combined.push_back(conform(context, tensor, {arrays[combined.size()].element()}, role).value);
        }
        return combined;
    }

    [[nodiscard]] std::optional<Reducer> reducerGiving(ValueId result, const Values& pair) const {
        const ir::Op* op = context.function.definitionOf(result);
        Values operands = op != nullptr ? op->operands : Values{};
        for (ValueId& operand : operands) {
            while (const ir::Op* hidden = context.function.definedBy(operand, Opcode::Opaque)) {
                operand = hidden->operands[0];
            }
        }
        return op != nullptr && std::ranges::is_permutation(operands, pair) ? ir::reducerOf(op->code) : std::nullopt;
    }

    Context& context;
    const Arguments::Item& function;
    const Value& form;
};

/// The running totals are variables, so the loops keep their order.
Values foldNest(Context& context, Nest& nest, const Monoid& monoid, const Values& terms) {
    ir::Builder& builder = context.builder;
    Values cells;
    nest.before([&] {
        for (const ValueId identity : monoid.identity) {
            builder.store(cells.emplace_back(builder.allocate(context.function.elementOf(identity), {})), {}, identity);
        }
    });
    const auto totals = [&] {
        Values loaded(cells.size());
        std::ranges::transform(cells, loaded.begin(), [&](ValueId cell) { return builder.load(cell); });
        return loaded;
    };
    const Values next = monoid.combine(totals(), terms);
    for (size_t slot = 0; slot < cells.size(); ++slot) {
        builder.store(cells[slot], {}, next[slot]);
    }
    nest.keepOrderOfEffects();
    nest.close();
    return totals();
}

Value reduceGenerator(Context& context, const Arguments& arguments) {
    Arguments own = {arguments.callee, arguments.positional, arguments.named};
    const ir::RegionId outside = context.builder.region;
    Nest nest(context);
    own.positional.push_back({arguments.generator(nest).element, context.builder.span});
    own.expect(context, 3, 3);
    UserOperator user(context, own, outside);
    std::vector<Tensor> results = user.arrays;
    if (results[0].rank() > 0) {
        context.fail("the generator of 'reduce' must have scalar elements", "make an array of it, and add axis=0");
    }
    Values values(results.size());
    std::ranges::transform(results, values.begin(), &Tensor::value);
    if (const std::optional<std::vector<Reducer>> reducers = user.findReducers()) {
        nest.keepOrderOfEffects();
        for (size_t slot = 0; slot < values.size(); ++slot) {
            values[slot] = nest.reduce((*reducers)[slot], user.monoid.identity[slot], values[slot]);
        }
        nest.close();
    } else {
        values = foldNest(context, nest, user.monoid, values);
    }
    for (size_t slot = 0; slot < values.size(); ++slot) {
        results[slot].value = values[slot];
    }
    return user.putTogether(results);
}

// An operator that the IR knows also commutes, and so can use the lanes of vectors.
Value reduce(Context& context, const Arguments& arguments) {
    if (arguments.generator) {
        return reduceGenerator(context, arguments);
    }
    arguments.expect(context, 3, 3, {"axis", "keepdims"});
    UserOperator user(context, arguments, context.builder.region);
    const auto withOperand = [&](const Tensor& array) {
        return Arguments{arguments.callee, {{array, arguments.positional[2].span}}, arguments.named};
    };
    std::vector<Tensor> results = user.arrays;
    if (const std::optional<std::vector<Reducer>> reducers = user.findReducers()) {
        for (size_t slot = 0; slot < results.size(); ++slot) {
            const Arguments own = withOperand(results[slot]);
            ReductionSource source(context, own);
            results[slot] =
                source.finish(source.reduce((*reducers)[slot], std::identity{}, user.monoid.identity[slot]));
        }
        return user.putTogether(results);
    }
    const Arguments first = withOperand(results[0]);
    const ReductionSource source(context, first);
    const std::vector<bool> reduced = arguments.axes(context, results[0].rank());
    // The last axis goes first, which keeps the elements in row-major order.
    for (size_t axis = reduced.size(); axis-- > 0;) {
        results = reduced[axis] ? foldAlong(context, user.monoid, results, axis) : results;
    }
    for (Tensor& result : results) {
        result = source.finish(source.withReducedAxes(result));
    }
    return user.putTogether(results);
}

size_t scanAxis(Context& context, const Arguments& arguments, size_t rank) {
    if (rank > 1 && arguments.option("axis") == nullptr) {
        context.fail(fmt::format("'{}' of an array of rank {} needs an axis", arguments.callee, rank),
                     "add axis=0, or another");
    }
    return arguments.axis(context, rank);
}

Value scan(Context& context, const Arguments& arguments) {
    arguments.expect(context, 3, 3, {"axis"});
    const UserOperator user(context, arguments, context.builder.region);
    return user.putTogether(
        scanAlong(context, user.monoid, user.arrays, scanAxis(context, arguments, user.arrays[0].rank())));
}

BuiltinFunction cumulative(Reducer reducer) {
    return [reducer](Context& context, const Arguments& arguments) {
        arguments.expect(context, 1, 1, {"axis"});
        ir::Builder& builder = context.builder;
        const Tensor operand = widened(context, arguments.tensor(context, 0));
        const Monoid monoid = {{builder.identity(reducer, ir::Type::scalar(operand.element()))},
                               [&](const Values& left, const Values& right) {
                                   return Values{builder.combine(reducer, left[0], right[0])};
                               },
                               reducer == Reducer::Add && ir::isFloat(operand.element())};
        return scanAlong(context, monoid, {operand}, scanAxis(context, arguments, operand.rank())).front();
    };
}

} // namespace

void addFoldBuiltins(BuiltinTable& table) {
    table["map"] = mapFunction;
    table["reduce"] = reduce;
    table["scan"] = scan;
    table["cumsum"] = cumulative(Reducer::Add);
    table["cumprod"] = cumulative(Reducer::Multiply);
}

} // namespace arrayc::check
