#include "check/tensor.h"

#include "check/conversion.h"
#include "check/window.h"

#include <fmt/ranges.h>

#include <utility>

namespace arrayc::check {

using ir::Opcode;

namespace {

/// The most elements that an operation on constants computes at compile time.
constexpr int64_t maximumFoldedElements = 1 << 18;

Values broadcastIndices(Context& context, const Tensor& tensor, const Values& indices) {
    Values own(tensor.rank(), context.builder.index(0));
    for (size_t back = 1; back <= std::min(own.size(), indices.size()); ++back) {
        if (context.function.integerOf(tensor.axes[own.size() - back].extent) != 1) {
            own[own.size() - back] = indices[indices.size() - back];
        }
    }
    return own;
}

/// Where in its table an element lies, if constants choose it.
std::optional<size_t> positionInTable(Context& context, const Tensor& tensor, const Values& indices) {
    const ir::Function& function = context.function;
    if (function.definedBy(tensor.value, Opcode::Table) == nullptr) {
        return std::nullopt;
    }
    return function.constantPositionOf(tensor.value, addressOf(context, tensor, indices));
}

} // namespace

Tensor scalar(Kind kind, ValueId value) {
    return {.kind = kind, .value = value};
}

Tensor scalar(const Context& context, ValueId value) {
    return scalar({context.function.elementOf(value)}, value);
}

Tensor whole(Context& context, ValueId array, bool weak) {
    Tensor tensor = scalar({context.function.elementOf(array), weak}, array);
    for (const ValueId extent : context.function.shapeOf(array)) {
        tensor.axes.push_back({extent, static_cast<int>(tensor.rank()), context.builder.index(1)});
        tensor.starts.push_back(context.builder.index(0));
    }
    return tensor;
}

Tensor table(Context& context, Kind kind, const Values& shape, const Values& elements) {
    if (shape.empty()) {
        return scalar(kind, elements.front());
    }
    limitRank(context, shape.size());
    context.limitConstants(elements.size());
    ir::Op op = {.code = Opcode::Table, .operands = shape};
    op.operands.insert(op.operands.end(), elements.begin(), elements.end());
    return whole(context, context.builder.produce(std::move(op), ir::Type::array(kind.element, shape.size())),
                 kind.weak);
}

Tensor weakIntegers(Context& context, const Values& shape, std::vector<Exact> elements) {
    Values truncated;
    for (const Exact& element : elements) {
        if (element.getSignificantBits() > exactBits / 2) {
            context.fail(fmt::format("this constant needs more than {} bits", exactBits / 2));
        }
        truncated.push_back(context.builder.index(element.trunc(64).getSExtValue()));
    }
    Tensor tensor = table(context, {Element::I64, true}, shape, truncated);
    tensor.exact = std::make_shared<std::vector<Exact>>(std::move(elements));
    return tensor;
}

Values addressOf(Context& context, const Tensor& tensor, const Values& indices) {
    Values address = tensor.starts;
    for (size_t position = 0; position < tensor.rank(); ++position) {
        const Axis& axis = tensor.axes[position];
        if (axis.source >= 0) {
            const ValueId offset = context.builder.exactly(Opcode::Multiply, indices[position], axis.step);
            address[axis.source] = context.builder.exactly(Opcode::Add, address[axis.source], offset);
        }
    }
    return address;
}

ValueId elementAt(Context& context, const Tensor& tensor, const Values& indices) {
    if (!context.function.typeOf(tensor.value).isArray) {
        return tensor.value;
    }
    if (const std::optional<size_t> position = positionInTable(context, tensor, indices)) {
        return context.function.definitionOf(tensor.value)->operands[tensor.starts.size() + *position];
    }
    return context.builder.load(tensor.value, addressOf(context, tensor, indices));
}

ValueId broadcastElementAt(Context& context, const Tensor& tensor, const Values& indices) {
    return elementAt(context, tensor, broadcastIndices(context, tensor, indices));
}

void limitElements(Context& context, const Values& shape) {
    if (context.function.constantSizeOf(shape) > maximumFoldedElements) {
        context
            .report(context.builder.span, fmt::format("this constant has more than {} elements", maximumFoldedElements))
            .help("give an operand a type, as in i64(table), and it is computed at run time");
        throw GiveUp{};
    }
}

std::vector<Values> allIndices(Context& context, const Values& shape) {
    limitElements(context, shape);
    std::vector<Values> all = {{}};
    for (const ValueId extent : shape) {
        std::vector<Values> longer;
        for (const Values& prefix : all) {
            for (int64_t index = 0; index < context.function.integerOf(extent); ++index) {
                longer.emplace_back(prefix).push_back(context.builder.index(index));
            }
        }
        all = std::move(longer);
    }
    return all;
}

std::optional<Values> constantElements(Context& context, const Tensor& tensor) {
    if (context.function.isConstant(tensor.value) && !ir::isComplex(tensor.element())) {
        return Values{tensor.value};
    }
    if (context.function.definedBy(tensor.value, Opcode::Table) == nullptr ||
        !context.function.constantSizeOf(tensor.shape())) {
        return std::nullopt;
    }
    if (isWholeArray(context, tensor)) {
        const Values& operands = context.function.definitionOf(tensor.value)->operands;
        return Values(operands.begin() + static_cast<ptrdiff_t>(tensor.rank()), operands.end());
    }
    Values elements;
    for (const Values& indices : allIndices(context, tensor.shape())) {
        if (!positionInTable(context, tensor, indices)) {
            return std::nullopt;
        }
        elements.push_back(elementAt(context, tensor, indices));
    }
    return elements;
}

std::optional<std::vector<Exact>> exactElements(Context& context, const Tensor& tensor, const Values& shape) {
    if (!context.function.constantSizeOf(shape)) {
        return std::nullopt;
    }
    if (shape == tensor.shape() && isWholeArray(context, tensor)) {
        return *tensor.exact;
    }
    std::vector<Exact> elements;
    for (const Values& indices : allIndices(context, shape)) {
        const std::optional<size_t> position =
            context.function.isConstant(tensor.value)
                ? 0
                : positionInTable(context, tensor, broadcastIndices(context, tensor, indices));
        if (!position) {
            return std::nullopt;
        }
        elements.push_back((*tensor.exact)[*position]);
    }
    return elements;
}

void limitRank(Context& context, size_t rank) {
    if (rank > ir::maximumRank) {
        context.fail(fmt::format("this array would have {} axes; the limit is {}", rank, ir::maximumRank));
    }
}

Tensor tabulate(Context& context, const Values& shape, bool weak, llvm::function_ref<ValueId(const Values&)> element) {
    ir::Function& function = context.function;
    if (shape.empty()) {
        const ValueId value = element({});
        return scalar({function.elementOf(value), weak}, value);
    }
    limitRank(context, shape.size());
    const ir::RegionId body = function.addRegion();
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        function.addParameter(body, ir::Type::scalar(Element::I64));
    }
    context.builder.within(body, [&] { function[body].yields = {element(function[body].parameters)}; });
    const ir::Type type = ir::Type::array(function.elementOf(function[body].yields[0]), shape.size());
    return whole(context, context.builder.produce({.code = Opcode::Build, .operands = shape, .regions = {body}}, type),
                 weak);
}

Tensor rearrange(Context& context, const Tensor& source, const Values& shape,
                 llvm::function_ref<ValueId(const Tensor&, const Values&)> element) {
    const Tensor typed = atRunTime(context, source);
    if (source.exact && context.function.constantSizeOf(shape).value_or(INT64_MAX) <= maximumFoldedElements) {
        const ir::RegionId trial = context.function.addRegion();
        std::vector<Exact> elements;
        context.builder.within(trial, [&] {
            for (const Values& indices : allIndices(context, shape)) {
                const std::optional<int64_t> constant = context.function.integerOf(element(typed, indices));
                if (!constant) {
                    return;
                }
                elements.emplace_back(exactBits, *constant, true);
            }
        });
        if (std::cmp_equal(elements.size(), context.function.constantSizeOf(shape).value_or(0))) {
            context.builder.splice(trial);
            return weakIntegers(context, shape, std::move(elements));
        }
    }
    return tabulate(context, shape, typed.kind.weak, [&](const Values& indices) { return element(typed, indices); });
}

Tensor read(Context& context, const Tensor& tensor) {
    if (!tensor.variable && (tensor.rank() > 0 || tensor.exact)) {
        return tensor;
    }
    return tabulate(context, tensor.shape(), tensor.kind.weak,
                    [&](const Values& indices) { return elementAt(context, tensor, indices); });
}

void requireEqual(Context& context, ValueId left, ValueId right, size_t axis,
                  llvm::function_ref<std::string()> problem) {
    if (context.same(left, right)) {
        return;
    }
    if (const std::optional<uint64_t> difference = context.certainDifference(left, right)) {
        context.report(context.builder.span, problem()).note(fmt::format("axis {} differs by {}", axis, *difference));
        throw Abandon{};
    }
    context.check(context.builder.equal(left, right), ir::Status::Shape,
                  fmt::format("{}: axis {} has the extents %d and %d", Context::escape(problem()), axis),
                  {left, right});
}

Values broadcastShapes(Context& context, std::span<const Values> shapes, std::string_view action) {
    const auto problem = [&] {
        std::vector<std::string> described;
        for (const Values& shape : shapes) {
            if (!shape.empty()) {
                described.push_back(context.describeShape(shape));
            }
        }
        return fmt::format("cannot {} arrays of shape {}", action, fmt::join(described, " and "));
    };
    const ValueId one = context.builder.index(1);
    Values result(std::ranges::max(shapes, {}, &Values::size).size(), one);
    for (const Values& shape : shapes) {
        for (size_t own = 0; own < shape.size(); ++own) {
            const size_t axis = result.size() - shape.size() + own;
            if (result[axis] != one && shape[own] != one) {
                requireEqual(context, result[axis], shape[own], axis, problem);
            }
            // A constant extent lets loops unroll, but it must not become a 1 that stretches.
            if (result[axis] == one || (shape[own] != one && context.function.isConstant(shape[own]))) {
                result[axis] = shape[own];
            }
        }
    }
    return result;
}

Values broadcastShapes(Context& context, std::span<const Tensor> operands, std::string_view action) {
    std::vector<Values> shapes;
    for (const Tensor& operand : operands) {
        shapes.push_back(operand.shape());
    }
    return broadcastShapes(context, shapes, action);
}

Tensor map(Context& context, const std::vector<Tensor>& operands, bool weak, std::string_view action,
           llvm::function_ref<ValueId(const Values&)> element) {
    return tabulate(context, broadcastShapes(context, operands, action), weak, [&](const Values& indices) {
        Values elements;
        for (const Tensor& operand : operands) {
            elements.push_back(broadcastElementAt(context, operand, indices));
        }
        return element(elements);
    });
}

void requireStorable(Context& context, const Tensor& source, const Tensor& target) {
    const auto problem = [&] {
        return fmt::format("cannot store {} in {}", context.describe(source), context.describe(target));
    };
    for (size_t back = 1; back <= source.rank(); ++back) {
        const ValueId extent = source.axes[source.rank() - back].extent;
        if (context.function.integerOf(extent) == 1) {
            continue;
        }
        if (back > target.rank()) {
            context.fail(problem());
        }
        requireEqual(context, extent, target.axes[target.rank() - back].extent, target.rank() - back, problem);
    }
}

void write(Context& context, const Tensor& target, const Tensor& source, std::optional<ir::Reducer> reducer) {
    requireStorable(context, source, target);
    context.builder.forEach(target.shape(), [&](const Values& indices) {
        const ValueId element = broadcastElementAt(context, source, indices);
        context.builder.write(reducer, target.value, addressOf(context, target, indices), element);
    });
}

} // namespace arrayc::check
