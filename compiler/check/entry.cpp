// The functions that the IR has: their C arguments, and the checks of those.

#include "check/evaluator.h"
#include "ir/memory.h"

namespace arrayc::check {

using ir::Opcode;
using Role = ir::Slot::Role;

ValueId Evaluator::addSlot(Role role, const std::string& name, Element element, const ast::Type* type) {
    ir::Slot slot = {role, name, element};
    for (size_t axis = 0; type != nullptr && axis < type->dimensions.size(); ++axis) {
        slot.dimensions.emplace_back(context.sources.text(file()[type->dimensions[axis].extent].span));
    }
    context.function.signature.slots.push_back(std::move(slot));
    const bool byValue = role == Role::Size || role == Role::Scalar;
    return context.function.addParameter(ir::Function::body, ir::Type::scalar(byValue ? element : Element::Pointer));
}

Tensor Evaluator::viewArgument(Role role, const std::string& name, ValueId pointer, const ast::Type& type) {
    ir::Builder& builder = context.builder;
    const At at(context, type.span);
    const auto [element, shape] = resolveType(type);
    const std::string what = name.empty() ? "a result" : fmt::format("'{}'", name);
    ir::Op view = {.code = Opcode::View, .operands = shape, .text = name.empty() ? "result" : name};
    view.role = role == Role::Input ? ir::Role::Input : role == Role::Inout ? ir::Role::Inout : ir::Role::Output;
    view.operands.push_back(pointer);
    const ValueId array = builder.produce(std::move(view), ir::Type::array(element, shape.size()));

    const ValueId bytes = bytesOfArray(builder, array);
    ValueId addressable = builder.less(bytes, builder.index(INT64_MAX));
    for (const ValueId extent : shape) {
        addressable =
            builder.both(addressable, builder.apply(Opcode::LessEqual, {extent, builder.index(ir::maximumExtent)}));
    }
    context.check(addressable, ir::Status::Argument, what + " is too large");
    const ValueId isNull =
        builder.equal(addressOfArray(builder, array), builder.number(ir::Type::scalar(Element::U64), 0));
    context.check(builder.either(builder.invert(isNull), builder.equal(bytes, builder.index(0))), ir::Status::Argument,
                  fmt::format("the pointer for {} is null", what));
    Tensor tensor = whole(context, array);
    tensor.variable = role != Role::Input;
    return tensor;
}

/// Gives the inout arrays.
std::vector<Tensor> Evaluator::bindExportParameters(const ast::Function& function) {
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
        const Role role = type.dimensions.empty() ? Role::Scalar : parameter.inout ? Role::Inout : Role::Input;
        const ValueId given = addSlot(role, name.text, resolveElement(type.element), &type);
        if (role == Role::Scalar) {
            bind(name, scalar(context, given), "a parameter");
            continue;
        }
        // Dimensions may use scalars that come later.
        arrays.emplace_back([&, role, given] {
            Tensor array = viewArgument(role, name.text, given, type);
            bind(name, array, array.variable ? "" : "a parameter");
            return array;
        });
    }
    std::vector<Tensor> written;
    for (const std::function<Tensor()>& view : arrays) {
        if (const Tensor array = view(); array.variable) {
            written.push_back(array);
        }
    }
    return written;
}

void Evaluator::checkWrittenOverlap(const std::vector<Tensor>& written) {
    for (size_t second = 0; second < written.size(); ++second) {
        for (size_t first = 0; first < second; ++first) {
            const ValueId a = written[first].value;
            const ValueId b = written[second].value;
            context.check(context.builder.invert(arraysOverlap(context.builder, a, b)), ir::Status::Argument,
                          fmt::format("'{}' and '{}' overlap, and both are written",
                                      context.function.definitionOf(a)->text, context.function.definitionOf(b)->text));
        }
    }
}

void Evaluator::finishFunction() {
    std::vector<ir::OpId>& ops = context.function[ir::Function::body].ops;
    ops.insert(ops.begin(), context.function[prologue].ops.begin(), context.function[prologue].ops.end());
}

void Evaluator::defineExport(Callee callee) {
    const ast::Function& function = *callee.function;
    Frame own = {.unit = callee.unit, .function = &function};
    const llvm::SaveAndRestore inFrame(frame, &own);
    const At at(context, function.name.span);
    checkDeclaration(function);
    std::vector<Tensor> written = bindExportParameters(function);
    std::vector<Tensor> outputs;
    for (const auto& [name, type] : function.results) {
        const ValueId pointer = addSlot(Role::Output, name.text, resolveElement(type.element), &type);
        written.push_back(outputs.emplace_back(viewArgument(Role::Output, name.text, pointer, type)));
    }
    checkWrittenOverlap(written);
    context.builder.append({.code = Opcode::Enter});
    const Value result = runBody();
    if (!outputs.empty()) {
        const std::vector<Value> results = unpack(result, outputs.size());
        for (size_t position = 0; position < outputs.size(); ++position) {
            Tensor value = *results[position].as<Tensor>();
            for (size_t axis = 0; axis < value.rank(); ++axis) {
                value.axes[axis].extent = outputs[position].axes[axis].extent;
            }
            write(context, outputs[position], value);
        }
    }
    finishFunction();
}

void Evaluator::defineScalarFunction(Callee callee) {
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

void Evaluator::checkConstant(const Unit& unit, const ast::Constant& constant) {
    constantValue(unit, constant);
}

} // namespace arrayc::check
