// The functions that the IR has: their C arguments, and the checks of those.

#include "check/evaluator.h"
#include "ir/walk.h"

namespace arrayc::check {

using ir::Opcode;
using Role = ir::Slot::Role;

namespace {

struct Output {
    Tensor array;
    /// Where the number of rows goes, if the first extent is only a bound.
    ValueId length;
};

/// The value conforms to the output's type.
void deliver(Context& context, Tensor value, Output output) {
    if (output.length) {
        output.array.axes[0].extent = value.axes[0].extent;
        context.builder.store(output.length, {}, value.axes[0].extent);
    }
    for (size_t axis = 0; axis < value.rank(); ++axis) {
        value.axes[axis].extent = output.array.axes[axis].extent;
    }
    write(context, output.array, value);
}

/// Why a caller could not repeat this operation of a dimension; empty if it can.
std::string_view whyNotInDimension(const ir::Function& function, const ir::Op& op) {
    const ir::Op* array = op.code == Opcode::Load ? function.definitionOf(op.operands[0]) : nullptr;
    if (array != nullptr && array->code == Opcode::View && function.typeOf(op.operands[0]).rank > 0) {
        return "the elements of an array";
    }
    for (size_t slot = 0; slot < op.reducers.size() && slot < op.results.size(); ++slot) {
        const bool regroups = op.reducers[slot] == ir::Reducer::Add || op.reducers[slot] == ir::Reducer::Multiply;
        if (regroups && ir::isInexact(function.elementOf(op.results[slot]))) {
            return "a sum or a product of many floats, whose rounding is not fixed";
        }
    }
    return "";
}

} // namespace

/// Callers work out these dimensions too, from the sizes and the scalars.
TypeValue Evaluator::resolveExportType(const ast::Type& type) {
    const ir::Function& function = context.function;
    const size_t start = function[ir::Function::body].ops.size();
    TypeValue resolved = resolveType(type);
    std::string_view reason;
    for (const ir::OpId id : std::span(function[ir::Function::body].ops).subspan(start)) {
        walk(function, id,
             [&](ir::OpId op) { reason = reason.empty() ? whyNotInDimension(function, function[op]) : reason; });
    }
    if (!reason.empty()) {
        context.failAt(type.span, fmt::format("a dimension of an export cannot depend on {}", reason),
                       "pass the extent as a scalar parameter, or give a result a bound, as in f32[k <= limit]");
    }
    return resolved;
}

ValueId Evaluator::addSlot(Role role, const std::string& name, Element element, const ast::Type* type) {
    ir::Slot slot = {role, name, element};
    for (size_t axis = 0; type != nullptr && axis < type->dimensions.size(); ++axis) {
        const auto& [length, extent] = type->dimensions[axis];
        slot.dimensions.push_back(fmt::format(
            "{}{}{}", length.text, length.text.empty() ? "" : " <= ", context.sources.text(file()[extent].span)));
    }
    const ir::Type passed = ir::Type::scalar(slot.isByValue() ? element : Element::Pointer);
    context.function.signature.slots.push_back(std::move(slot));
    return context.function.addParameter(ir::Function::body, passed);
}

/// It follows the parameter's own slot.
Layout Evaluator::addLayout(const ast::Parameter& parameter) {
    std::vector<ir::Slot>& slots = context.function.signature.slots;
    for (const auto& [name, arguments] : parameter.attributes) {
        if (name.text == "align") {
            slots.back().alignment = expectConstant(context, evaluate(arguments[0]), "an alignment");
        } else {
            slots.back().layout = name.text == "strided" ? ir::Slot::Layout::Strided : ir::Slot::Layout::ColumnMajor;
        }
    }
    Layout layout = {slots.back().isColumnMajor(), slots.back().alignment};
    if (slots.back().layout == ir::Slot::Layout::Strided) {
        const size_t rank = slots.back().dimensions.size();
        layout.strides = addSlot(Role::Strides, parameter.name.text + "_strides", Element::I64, nullptr);
        slots.back().dimensions = {std::to_string(rank)};
    }
    return layout;
}

/// Gives the inout arrays.
Values Evaluator::bindExportParameters(const ast::Function& function) {
    ir::Builder& builder = context.builder;
    for (const ast::Identifier& size : sizesOf(function)) {
        const At at(context, size.span);
        const ValueId given = addSlot(Role::Size, size.text, Element::I64, nullptr);
        context.check(builder.apply(Opcode::InRange, {given, builder.index(ir::maximumExtent + 1)}),
                      ir::Status::Argument,
                      fmt::format("the size '{}' is %d, which is not between 0 and 2^48", size.text), {given});
        bind(size, scalar(context, builder.apply(Opcode::Size, {given})), "a size");
    }
    std::vector<std::function<Tensor()>> arrays;
    for (const ast::Parameter& parameter : function.parameters) {
        const ast::Identifier& name = parameter.name;
        if (!parameter.type) {
            context.failAt(name.span, fmt::format("the parameter '{}' of an export needs a type", name.text),
                           fmt::format("write it as in {}: f64[n]", name.text));
        }
        const ast::Type& type = *parameter.type;
        const Element element = resolveElement(type.element);
        if (type.dimensions.empty()) {
            const ValueId given =
                addSlot(ir::isComplex(element) ? Role::Input : Role::Scalar, name.text, element, &type);
            const At at(context, type.span);
            const ValueId value =
                ir::isComplex(element)
                    ? builder.load(viewArgument(context, ir::Role::Input, name.text, given, {element}).value)
                    : given;
            bind(name, scalar(context, value), "a parameter");
            continue;
        }
        const ValueId pointer = addSlot(parameter.inout ? Role::Inout : Role::Input, name.text, element, &type);
        // Dimensions may use scalars that come later.
        arrays.emplace_back([&, pointer, layout = addLayout(parameter)] {
            const At at(context, type.span);
            Tensor array = viewArgument(context, parameter.inout ? ir::Role::Inout : ir::Role::Input, name.text,
                                        pointer, resolveExportType(type), layout);
            bind(name, array, array.variable ? "" : "a parameter");
            return array;
        });
    }
    Values written;
    for (const std::function<Tensor()>& view : arrays) {
        if (const Tensor array = view(); array.variable) {
            written.push_back(array.value);
        }
    }
    return written;
}

void Evaluator::finishFunction() {
    ir::Builder builder(context.function, ir::Function::body);
    builder.insertAt(0, [&] { builder.splice(context.prologue); });
}

void Evaluator::defineExport(const Callee& callee, std::span<const Element> choices) {
    const ast::Function& function = *callee.function;
    Frame own = {.unit = callee.unit, .function = &function};
    const llvm::SaveAndRestore inFrame(frame, &own);
    const At at(context, function.name.span);
    checkDeclaration(function);
    if (function.linkage == ast::Linkage::Extern) {
        return;
    }
    callStack = {{&function}};
    context.function.floatMode = floatModeOf(file(), function).value_or(context.function.floatMode);
    for (size_t position = 0; position < choices.size(); ++position) {
        const ast::Identifier& name = function.typeParameters[position].name;
        bind(name, TypeValue{choices[position]}, "a type");
        context.function.signature.name += fmt::format("_{}", ir::nameOf(choices[position]));
        context.instance +=
            fmt::format("{}{} is {}", position == 0 ? "" : " and ", name.text, ir::nameOf(choices[position]));
    }

    reserveStageNames();
    Values written = bindExportParameters(function);
    std::vector<Output> outputs;
    for (const auto& [name, type] : function.results) {
        const At onType(context, type.span);
        const TypeValue resolved = resolveExportType(type);
        const auto addOutput = [&](Role role, const std::string& text, const TypeValue& what,
                                   const ast::Type* declared) {
            const Tensor view =
                viewArgument(context, ir::Role::Output, text, addSlot(role, text, what.element, declared), what);
            written.push_back(view.value);
            return view;
        };
        outputs.push_back({addOutput(Role::Output, name.text, resolved, &type)});
        if (resolved.bounded) {
            outputs.back().length =
                addOutput(Role::Length, type.dimensions[0].length.text, {Element::I64}, nullptr).value;
        }
    }
    context.function.signature.ufunc = describeUfunc(function);
    checkWrittenOverlap(context, written);
    context.builder.append({.code = Opcode::Enter});
    context.stages.nameStatement(ir::Function::body, 0, {"arguments"});

    const Value result = runBody();
    const std::vector<Value> results = outputs.empty() ? Tuple{} : unpack(result, outputs.size());
    for (size_t position = 0; position < outputs.size(); ++position) {
        const size_t start = context.function[ir::Function::body].ops.size();
        const At onResult(context, frame->returns.back().span);
        deliver(context, *results[position].as<Tensor>(), outputs[position]);
        const std::string& name = context.function.definitionOf(outputs[position].array.value)->text;
        context.stages.nameStatement(ir::Function::body, start, {context.stages.isTaken(name) ? name + "_copy" : name});
    }
    context.stages.nameStatement(ir::Function::body, 0, {"result_copy"});
    finishFunction();
}

void Evaluator::defineScalarFunction(const Callee& callee) {
    context.function.floatMode = ir::FloatMode::Default;
    context.trusted = true;
    Frame own = {.unit = callee.unit, .function = callee.function};
    const llvm::SaveAndRestore inFrame(frame, &own);
    for (const ast::Parameter& parameter : callee.function->parameters) {
        const Element element = resolveElement(parameter.type.value_or(ast::Type{}).element);
        bind(parameter.name, scalar(context, addSlot(Role::Scalar, parameter.name.text, element, nullptr)),
             "a parameter");
    }
    context.function[ir::Function::body].yields = {expectTensor(context, runBody(), "the result").value};
    finishFunction();
}

void Evaluator::defineOnSizes(const Unit& unit, const ir::Signature& exported, ast::ExprId expression,
                              bool isCondition) {
    Frame own = {.unit = &unit};
    const llvm::SaveAndRestore inFrame(frame, &own);
    const At at(context, file()[expression].span);
    for (const ir::Slot& slot : exported.slots) {
        if (slot.role == Role::Size) {
            bind({slot.name}, scalar(context, addSlot(Role::Size, slot.name, Element::I64, nullptr)), "a size");
        }
    }
    const ValueId value = isCondition
                              ? evaluateCondition(expression)
                              : context.builder.index(expectConstant(context, evaluate(expression), "a factor"));
    context.function[ir::Function::body].yields = {value};
    finishFunction();
}

void Evaluator::checkConstant(const Unit& unit, const ast::Constant& constant) {
    constantValue(unit, constant);
}

} // namespace arrayc::check
