// What `--trace` adds to assignments.

#include "check/conversion.h"
#include "check/evaluator.h"
#include "check/tensor.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace arrayc::check {

void Evaluator::trace(Span target, std::string_view symbol, const Value& value) {
    const auto* tensor = value.as<Tensor>();
    if (!context.function.traces || context.trusted || tensor == nullptr || tensor->rank() > 0) {
        return;
    }
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(context.sources.text(target), words);
    const std::string name = llvm::join(words, " ");
    const auto print = [&](const std::string& what, ValueId number) {
        context.builder.append(
            {.code = ir::Opcode::Trace,
             .operands = {context.builder.truth(true), number},
             .text = fmt::format("{}: {} {}", context.sources.describeWithoutFolder(target), what, symbol)});
    };
    const bool isHuge = tensor->exact && !fits(*tensor, Element::I64);
    const ValueId number = isHuge ? asFloat(context, *tensor).value : read(context, *tensor).value;
    if (ir::isComplex(tensor->element())) {
        print("real(" + name + ")", context.builder.parts(number)[0]);
        print("imag(" + name + ")", context.builder.parts(number)[1]);
    } else {
        print(name, number);
    }
}

void Evaluator::traceAssignment(ast::ExprId target, const Value& place, std::string_view symbol, const Value& given) {
    if (place.as<Tensor>() != nullptr && place.as<Tensor>()->rank() == 0) {
        trace(file()[target].span, context.inParfor ? symbol : "=", context.inParfor ? given : place);
    }
}

} // namespace arrayc::check
