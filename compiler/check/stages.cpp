// Which statement gives its name to which stage.

#include "check/evaluator.h"
#include "check/tensor.h"
#include "ir/walk.h"
#include "support/overloaded.h"

namespace arrayc::check {

StageNames::Wish Evaluator::wishFor(const std::string& name, bool declared) const {
    if (isInExport() || frame->function == nullptr) {
        return {name, declared};
    }
    return {frame->function->name.text + "_" + name};
}

void Evaluator::reserveStageNames() {
    const auto reserveIn = [&](const ast::Block& block, const auto& self) -> void {
        for (const ast::StmtId statement : block) {
            std::visit(Overloaded{
                           [&](const ast::Declare& node) {
                               for (const ast::Declare::Target& target : node.targets) {
                                   context.stages.reserved.insert(target.name.text);
                               }
                           },
                           [&](const ast::If& node) {
                               self(node.then, self);
                               self(node.otherwise, self);
                           },
                           [&](const ast::For& node) { self(node.body, self); },
                           [&](const ast::While& node) { self(node.body, self); },
                           [](const auto&) {},
                       },
                       file()[statement].node);
        }
    };
    reserveIn(frame->function->body, reserveIn);
    for (const ast::Parameter& parameter : frame->function->parameters) {
        context.stages.reserved.insert(parameter.name.text);
    }
}

Value Evaluator::nameDeclared(const Value& value, const std::string& name, size_t start) {
    if (context.trusted || context.stages.nameValue(value, wishFor(name, true))) {
        return value;
    }
    const auto* window = value.as<Tensor>();
    const auto hasLoops = [&](ir::OpId op) { return contains(context.function, op, ir::Opcode::Loop); };
    if (!isInExport() || !context.stages.scheduled.contains(name) || window == nullptr || window->rank() == 0 ||
        window->exact || std::ranges::any_of(window->axes, [](const Axis& axis) { return bool(axis.vacant); }) ||
        std::ranges::any_of(std::span(context.function[context.builder.region].ops).subspan(start), hasLoops)) {
        return value;
    }
    const Tensor copy = tabulate(context, window->shape(), window->kind.weak,
                                 [&](const Values& indices) { return elementAt(context, *window, indices); });
    context.stages.nameValue(copy, {name, true});
    return copy;
}

// What gets no name here belongs to the statement around it, or to the one that calls the function.
void Evaluator::nameStatement(ast::StmtId statement, ir::RegionId region, size_t start) {
    using Wish = std::optional<StageNames::Wish>;
    const auto unlessNested = [&](const std::string& name) {
        return frame->loops.empty() ? Wish(wishFor(name, false)) : std::nullopt;
    };
    const Wish wish = std::visit(
        Overloaded{
            [&](const ast::Declare& node) { return Wish(wishFor(node.targets.front().name.text, true)); },
            [&](const ast::Assign& node) { return Wish(wishFor(*rootName(node.targets.front()), false)); },
            [&](const ast::For& node) { return unlessNested("for_" + node.ranges.front().variable.text); },
            [&](const ast::While&) { return unlessNested("while_loop"); },
            [&](const ast::Return&) { return isInExport() ? Wish(StageNames::Wish{"result"}) : std::nullopt; },
            [&](const auto&) { return unlessNested("statement"); },
        },
        file()[statement].node);
    if (wish && !context.trusted) {
        context.stages.nameStatement(region, start, *wish);
    }
}

void Evaluator::nameResults(const Value& value) {
    const Tuple items = itemsOf(value);
    const std::vector<ast::Result>& results = frame->function->results;
    for (size_t position = 0; isInExport() && position < std::min(items.size(), results.size()); ++position) {
        const std::string& name = results[position].name.text;
        context.stages.nameValue(items[position], {name.empty() ? "result" : name});
    }
}

} // namespace arrayc::check
