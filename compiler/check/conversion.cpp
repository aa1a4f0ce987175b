#include "check/conversion.h"

#include "ir/fold.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>

namespace arrayc::check {

using ir::bytesOf;
using ir::isComplex;
using ir::isFloat;
using ir::isInteger;
using ir::isSigned;
using ir::nameOf;

namespace {

constexpr const char* realPartHelp = "take real(z), imag(z) or abs(z)";

bool fits(const Exact& number, Element element) {
    const unsigned bits = 8 * bytesOf(element);
    return isSigned(element) ? number.isSignedIntN(bits) : number.isIntN(bits);
}

ValueId constantOf(Context& context, const Exact& number, Element element) {
    const ir::Type type = ir::Type::scalar(element);
    if (isFloat(element)) {
        llvm::APFloat real(element == Element::F32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble());
        real.convertFromAPInt(number, true, llvm::APFloat::rmNearestTiesToEven);
        return context.function.constant(type, real.bitcastToAPInt().getZExtValue());
    }
    if (element == Element::Bool) {
        return context.builder.truth(!number.isZero());
    }
    if (!fits(number, element) && !context.unreachable) {
        context.fail(fmt::format("{} does not fit in {}", llvm::toString(number, 10, true), nameOf(element)),
                     fmt::format("{} holds {} to {}", nameOf(element), ir::lowestOf(element), ir::highestOf(element)));
    }
    return context.function.constant(type, number.trunc(64).getZExtValue());
}

/// The scalar, or the whole table, that a weak integer tensor is a window on.
ValueId convertExactly(Context& context, const Tensor& tensor, Element element) {
    if (!context.function.typeOf(tensor.value).isArray) {
        return constantOf(context, tensor.exact->front(), element);
    }
    const std::pair key(tensor.value, element);
    if (const auto found = context.convertedTables.find(key); found != context.convertedTables.end()) {
        return found->second;
    }
    Values elements;
    for (const Exact& number : *tensor.exact) {
        elements.push_back(constantOf(context, number, element));
    }
    const llvm::SaveAndRestore atStart(context.builder.region, context.prologue);
    const ValueId converted = table(context, {element}, context.function.shapeOf(tensor.value), elements).value;
    // Code that cannot be reached may have cut numbers that do not fit.
    if (!context.unreachable) {
        context.convertedTables[key] = converted;
    }
    return converted;
}

std::string describeKind(Kind kind) {
    if (!kind.weak) {
        return std::string(nameOf(kind.element));
    }
    return isComplex(kind.element) ? "a complex number" : isFloat(kind.element) ? "a float" : "an integer";
}

const Tensor& expectIntegerScalar(Context& context, const Value& value, std::string_view role) {
    const auto* tensor = value.as<Tensor>();
    if (tensor == nullptr || tensor->rank() > 0 || !isInteger(tensor->element())) {
        const bool real = tensor != nullptr && tensor->rank() == 0 && isFloat(tensor->element());
        context.fail(fmt::format("{} must be an integer, not {}", role, context.describe(value)),
                     real ? "divide with // to get an integer, or convert with i64(...)" : "");
    }
    return *tensor;
}

/// Gives vacant axes their declared extents.
Tensor fillVacancies(Context& context, const Tensor& tensor, const Values& declared) {
    ir::Builder& builder = context.builder;
    Values shape = tensor.shape();
    ValueId vacant;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (tensor.axes[axis].vacant) {
            vacant = tensor.axes[axis].vacant;
            shape[axis] = builder.select(vacant, declared[axis], shape[axis]);
        }
    }
    if (!vacant) {
        return tensor;
    }
    return tabulate(context, shape, tensor.kind.weak, [&](const Values& indices) {
        if (!tensor.filler) {
            return elementAt(context, tensor, indices);
        }
        return builder.branch(
            vacant, [&] { return Values{tensor.filler}; },
            [&] { return Values{elementAt(context, tensor, indices)}; })[0];
    });
}

} // namespace

std::optional<Kind> promote(Kind left, Kind right) {
    if (left == right) {
        return left;
    }
    if (isComplex(left.element) || isComplex(right.element)) {
        const Kind part =
            promote({partOf(left.element), left.weak}, {partOf(right.element), right.weak}).value_or(left);
        return Kind{complexOf(part.element), part.weak};
    }
    if (isFloat(left.element) && isFloat(right.element)) {
        return left.weak ? right : right.weak ? left : Kind{Element::F64};
    }
    if (isFloat(left.element) || isFloat(right.element)) {
        return isFloat(left.element) ? left : right;
    }
    if (left.element == Element::Bool || right.element == Element::Bool) {
        return Kind{left.element == Element::Bool ? right.element : left.element};
    }
    if (left.weak || right.weak) {
        return left.weak ? right : left;
    }
    if (isSigned(left.element) == isSigned(right.element)) {
        return bytesOf(left.element) > bytesOf(right.element) ? left : right;
    }
    const auto [withSign, without] = isSigned(left.element) ? std::pair(left, right) : std::pair(right, left);
    if (without.element == Element::U64) {
        return std::nullopt;
    }
    return Kind{ir::integerOf(std::max(bytesOf(withSign.element), 2 * bytesOf(without.element)), true)};
}

Kind commonKind(Context& context, std::span<const Tensor> operands) {
    // Floats first and weak integers last, so that the order of the operands does not matter.
    std::vector<Kind> kinds;
    for (const Tensor& operand : operands) {
        kinds.push_back(operand.kind);
    }
    std::ranges::sort(kinds, {},
                      [](Kind kind) { return std::tuple(!isInexact(kind.element), kind.weak, kind.element); });
    Kind common = kinds.front();
    for (const Kind kind : kinds) {
        const std::optional<Kind> promoted = promote(common, kind);
        if (!promoted) {
            context.fail(fmt::format("no integer type holds both {} and {}", describeKind(common), describeKind(kind)),
                         "convert one of them with i64(...) or u64(...)");
        }
        common = *promoted;
    }
    return common;
}

Kind unify(Context& context, std::vector<Tensor>& operands) {
    const Kind kind = commonKind(context, operands);
    for (Tensor& operand : operands) {
        operand = cast(context, operand, kind);
    }
    return kind;
}

bool fits(const Tensor& constant, Element element) {
    return std::ranges::all_of(*constant.exact, [&](const Exact& number) { return fits(number, element); });
}

Tensor cast(Context& context, const Tensor& tensor, Kind kind) {
    if (tensor.kind == kind) {
        return tensor;
    }
    if (isComplex(tensor.element()) && !isComplex(kind.element)) {
        context.fail(fmt::format("cannot convert {} to {}", describeKind(tensor.kind), nameOf(kind.element)),
                     realPartHelp);
    }
    if (tensor.exact && isComplex(kind.element)) {
        return cast(context, cast(context, tensor, {partOf(kind.element)}), kind);
    }
    if (tensor.exact) {
        return {.kind = kind,
                .value = convertExactly(context, tensor, kind.element),
                .starts = tensor.starts,
                .axes = tensor.axes};
    }
    if (tensor.element() == kind.element) {
        Tensor same = tensor;
        same.kind = kind;
        return same;
    }
    if (std::optional<Values> elements = isComplex(kind.element) ? std::nullopt : constantElements(context, tensor)) {
        for (ValueId& element : *elements) {
            element = context.builder.convert(element, kind.element);
        }
        return table(context, kind, tensor.shape(), *elements);
    }
    return map(context, {tensor}, kind.weak, "convert",
               [&](const Values& elements) { return context.builder.convert(elements[0], kind.element); });
}

Tensor convertImplicitly(Context& context, const Tensor& tensor, Element element, std::string_view role) {
    if (promote(tensor.kind, {element}) != Kind{element}) {
        context.fail(fmt::format("cannot convert {} to {} for {}", describeKind(tensor.kind), nameOf(element), role),
                     isComplex(tensor.element()) && !isComplex(element)
                         ? realPartHelp
                         : fmt::format("this may lose information, so it needs a cast: {}(...)", nameOf(element)));
    }
    return cast(context, tensor, {element});
}

Tensor atRunTime(Context& context, const Tensor& tensor) {
    return tensor.exact ? cast(context, tensor, {Element::I64}) : tensor;
}

void requireReal(Context& context, const Tensor& tensor, std::string_view what) {
    if (isComplex(tensor.element())) {
        context.fail(fmt::format("'{}' needs real numbers, not {}", what, context.describe(tensor)), realPartHelp);
    }
}

Tensor asTruth(Context& context, const Tensor& tensor) {
    if (!isComplex(tensor.element())) {
        return cast(context, tensor, {Element::Bool});
    }
    ir::Builder& builder = context.builder;
    return map(context, {tensor}, false, "test", [&](const Values& one) {
        const auto [real, imaginary] = builder.parts(one[0]);
        const ValueId first = builder.convert(real, Element::Bool);
        return builder.either(first, builder.convert(imaginary, Element::Bool));
    });
}

Tensor widened(Context& context, const Tensor& tensor) {
    const bool keeps = isInexact(tensor.element()) || tensor.element() == Element::U64;
    return keeps ? tensor : cast(context, tensor, {Element::I64});
}

Tensor asFloat(Context& context, const Tensor& tensor) {
    return isInexact(tensor.element()) ? tensor : cast(context, tensor, {Element::F64, true});
}

Tensor conform(Context& context, const Tensor& tensor, const TypeValue& type, std::string_view role) {
    const auto problem = [&] {
        const std::string shape = type.shape.empty() ? "" : context.describeShape(type.shape);
        return fmt::format("{} is declared as {}{}, but the value is {}", role, nameOf(type.element), shape,
                           context.describe(tensor));
    };
    if (tensor.rank() != type.shape.size()) {
        context.fail(problem());
    }
    Tensor result = convertImplicitly(context, fillVacancies(context, tensor, type.shape), type.element, role);
    if (type.bounded) {
        context.check(context.builder.atMost(result.axes[0].extent, type.shape[0]), ir::Status::Shape,
                      fmt::format("{} has %d rows, and its bound is %d", role), {result.axes[0].extent, type.shape[0]});
    }
    for (size_t axis = type.bounded ? 1 : 0; axis < result.rank(); ++axis) {
        requireEqual(context, type.shape[axis], result.axes[axis].extent, axis, problem);
        result.axes[axis].extent = type.shape[axis];
    }
    return result;
}

Value withShapes(Value value, std::span<const TypeValue> types) {
    if (auto* tuple = std::get_if<Tuple>(&value); tuple != nullptr && !types.empty()) {
        for (size_t item = 0; item < tuple->size(); ++item) {
            (*tuple)[item] = withShapes((*tuple)[item], types.subspan(item, 1));
        }
    } else if (auto* tensor = std::get_if<Tensor>(&value); tensor != nullptr && !types.empty()) {
        for (size_t axis = types[0].bounded ? 1 : 0; axis < tensor->rank(); ++axis) {
            tensor->axes[axis].extent = types[0].shape[axis];
        }
    }
    return value;
}

ValueId expectInteger(Context& context, const Value& value, std::string_view role) {
    return cast(context, expectIntegerScalar(context, value, role), {Element::I64}).value;
}

ValueId expectBound(Context& context, const Value& value, std::string_view role) {
    const Tensor& tensor = expectIntegerScalar(context, value, role);
    ir::Builder& builder = context.builder;
    if (tensor.exact) {
        return builder.index(tensor.exact->front().truncSSat(64).getSExtValue());
    }
    if (tensor.element() != Element::U64) {
        return builder.convert(tensor.value, Element::I64);
    }
    return builder.convert(builder.min(tensor.value, builder.convert(builder.index(INT64_MAX), Element::U64)),
                           Element::I64);
}

int64_t expectConstant(Context& context, const Value& value, std::string_view role) {
    const std::optional<int64_t> constant = context.function.integerOf(expectBound(context, value, role));
    if (!constant) {
        context.fail(fmt::format("{} must be a constant", role));
    }
    return *constant;
}

ValueId expectCondition(Context& context, const Value& value) {
    const auto* tensor = value.as<Tensor>();
    if (tensor == nullptr || tensor->rank() > 0 || tensor->element() != Element::Bool) {
        const char* help = tensor == nullptr ? ""
                           : tensor->rank() > 0
                               ? "reduce it with any(...) or all(...); where, &, | and ~ work on each element"
                               : "compare it, as in x != 0";
        context.fail(fmt::format("a condition must be one bool, not {}", context.describe(value)), help);
    }
    return tensor->value;
}

} // namespace arrayc::check
