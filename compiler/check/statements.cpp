// Blocks and control flow. `break`, `continue` and `return` set a flag, which guards what follows them.

#include "check/evaluator.h"
#include "support/overloaded.h"

#include <utility>

namespace arrayc::check {

using ir::Opcode;

ValueId Evaluator::newFlag() {
    const ValueId flag = context.builder.allocate(Element::Bool, {});
    context.builder.store(flag, {}, context.builder.truth(false));
    return flag;
}

/// Whether none of the flags is set. Ids that name nothing are skipped.
ValueId Evaluator::isClear(std::initializer_list<ValueId> flags) {
    ir::Builder& builder = context.builder;
    ValueId clear = builder.truth(true);
    for (const ValueId flag : flags) {
        clear = flag ? builder.both(clear, builder.invert(builder.load(flag))) : clear;
    }
    return clear;
}

bool Evaluator::runBlock(std::span<const ast::StmtId> block) {
    ir::Builder& builder = context.builder;
    const Scope scope(*frame);
    const llvm::SaveAndRestore region(builder.region);
    const llvm::SaveAndRestore hasLeft(frame->hasLeft, false);
    std::optional<size_t> liveReturns;
    for (const ast::StmtId& statement : block) {
        runStatement(statement);
        const ast::Exits exits = exitsOf(file(), statement);
        const LoopExit loop = frame->loops.empty() ? LoopExit{} : frame->loops.back();
        if (!exits.fallsThrough) {
            // What follows is checked, and then dropped.
            builder.region = context.function.addRegion();
            liveReturns = liveReturns.value_or(frame->returns.size());
        } else if ((exits.breaks || exits.continues || exits.returns) && &statement != &block.back()) {
            const ValueId goesOn =
                isClear({exits.breaks ? loop.broken : ValueId{}, exits.continues ? loop.continued : ValueId{},
                         exits.returns ? frame->returned : ValueId{}});
            builder.region = context.function[builder.openBranch(goesOn)].body();
        }
        if (const std::span rest(&statement + 1, block.data() + block.size());
            frame->hasLeft && !context.unreachable && !rest.empty()) {
            checkRuledOut(builder.region, [&] { runBlock(rest); });
            break;
        }
    }
    frame->returns.resize(liveReturns.value_or(frame->returns.size()));
    return frame->hasLeft;
}

void Evaluator::runStatement(ast::StmtId statement) {
    const auto& [span, node] = file()[statement];
    const At at(context, span);
    const ir::RegionId region = context.builder.region;
    const llvm::SaveAndRestore restored(context.builder.region);
    const size_t loopDepth = frame->loops.size();
    const size_t start = context.function[region].ops.size();
    try {
        std::visit(Overloaded{
                       [&](const ast::Declare& declare) { runDeclare(declare); },
                       [&](const ast::Assign& assignment) { runAssign(assignment); },
                       [&](const ast::If& choice) { runIf(choice); },
                       [&](const ast::For& loop) { runFor(loop); },
                       [&](const ast::While& loop) { runWhile(loop); },
                       [&](const ast::Break&) { runJump(true); },
                       [&](const ast::Continue&) { runJump(false); },
                       [&](const ast::Return& result) { runReturn(result); },
                       [&](const ast::Assert& assertion) {
                           const std::string reason =
                               assertion.message.empty() ? "" : ": " + Context::escape(assertion.message);
                           context.check(evaluateCondition(assertion.condition), ir::Status::Assert,
                                         "assertion failed" + reason);
                       },
                       [&](const ast::CallStatement& call) { evaluate(call.call); },
                   },
                   node);
        nameStatement(statement, region, start);
    } catch (const Abandon&) {
        frame->loops.resize(loopDepth);
        frame->hasLeft = frame->hasLeft || !exitsOf(file(), statement).fallsThrough;
        frame->poisoned = frame->poisoned || exitsOf(file(), statement).returns;
        if (const auto* declare = std::get_if<ast::Declare>(&node)) {
            for (const ast::Declare::Target& target : declare->targets) {
                bind(target.name, Poison{}, "");
            }
        }
    }
}

void Evaluator::runIf(const ast::If& node) {
    ir::Builder& builder = context.builder;
    const ValueId condition = evaluateCondition(node.condition);
    const ir::Op& branch = context.function[builder.openBranch(condition)];
    bool leaves = true;
    for (const bool holds : {true, false}) {
        const ir::RegionId region = branch.regions[holds ? 0 : 1];
        const ast::Block& block = holds ? node.then : node.otherwise;
        if (condition == builder.truth(!holds)) {
            checkRuledOut(region, [&] { runBlock(block); });
        } else {
            builder.within(region, [&] { leaves = runBlock(block) && leaves; });
        }
    }
    frame->hasLeft = frame->hasLeft || leaves;
}

void Evaluator::runLoopBody(const ast::Block& body) {
    if (exitsOf(file(), body).continues) {
        frame->loops.back().continued = newFlag();
    }
    runBlock(body);
    frame->loops.pop_back();
}

void Evaluator::runFor(const ast::For& node) {
    ir::Builder& builder = context.builder;
    const ast::Exits exits = exitsOf(file(), node.body);
    const bool leavesEarly = !node.parallel && (exits.breaks || exits.returns);
    const ir::Order order = !node.parallel   ? ir::Order::Sequential
                            : node.unchecked ? ir::Order::Independent
                                             : ir::Order::Claimed;
    const FixedRanges fixed = evaluateFixedRanges(node.ranges);
    const ValueId broken = exits.breaks ? newFlag() : ValueId{};
    const Scope scope(*frame);
    std::vector<ir::RegionId> bodies;
    for (size_t level = 0; level < fixed.size(); ++level) {
        const std::optional<Progression>& known = fixed[level];
        const Progression progression = known ? *known : evaluateRange(node.ranges[level]);
        ir::Op& loop =
            context.function[builder.openLoop(leavesEarly ? Opcode::While : Opcode::Loop, progression.count, order)];
        if (const int64_t low = context.function.integerOf(progression.low).value_or(INT64_MAX);
            std::in_range<int>(low) && progression.step == builder.index(1)) {
            loop.text = node.ranges[level].variable.text;
            loop.number = static_cast<int>(low);
        }
        loop.plan.labels = {{.loop = node.ranges[level].variable.text}};
        builder.region = bodies.emplace_back(loop.body());
        bindRange(node.ranges[level], progression, context.function.indexOf(loop));
    }
    const llvm::SaveAndRestore inParfor(context.inParfor, context.inParfor || node.parallel);
    frame->loops.push_back({.parallel = node.parallel, .broken = broken});
    runLoopBody(node.body);
    for (const ir::RegionId body : leavesEarly ? bodies : std::vector<ir::RegionId>{}) {
        builder.region = body;
        context.function[body].yields = {isClear({broken, exits.returns ? frame->returned : ValueId{}})};
    }
}

void Evaluator::runWhile(const ast::While& node) {
    ir::Builder& builder = context.builder;
    const ast::Exits exits = exitsOf(file(), node.body);
    const ValueId broken = exits.breaks ? newFlag() : ValueId{};
    builder.region = context.function[builder.openBranch(evaluateCondition(node.condition))].body();
    const ir::RegionId body =
        context.function[builder.openLoop(Opcode::While, builder.index(INT64_MAX), ir::Order::Sequential)].body();
    builder.region = body;
    frame->loops.push_back({.broken = broken});
    runLoopBody(node.body);
    const ValueId stays = isClear({broken, exits.returns ? frame->returned : ValueId{}});
    context.function[body].yields = {shortCircuit(stays, false, [&] { return evaluateCondition(node.condition); })};
}

void Evaluator::runJump(bool breaks) {
    if (frame->loops.empty()) {
        context.fail(fmt::format("'{}' is not inside a loop", breaks ? "break" : "continue"));
    }
    const LoopExit& loop = frame->loops.back();
    if (breaks && loop.parallel) {
        context.fail("a parfor cannot be left by 'break', since its iterations have no order",
                     "use 'continue', or a 'for' loop");
    }
    frame->hasLeft = true;
    // Code that cannot be reached has no flag.
    if (const ValueId flag = breaks ? loop.broken : loop.continued) {
        context.builder.store(flag, {}, context.builder.truth(true));
    }
}

Value Evaluator::conformResult(const Value& value) {
    const std::vector<TypeValue>& types = frame->results;
    const ast::Function& function = *frame->function;
    if (types.empty()) {
        if (function.linkage == ast::Linkage::Export && value.as<Nothing>() == nullptr) {
            context.fail(fmt::format("the export '{}' returns {}, but declares no result", function.name.text,
                                     context.describe(value)),
                         "add the type after its parameters, as in -> f64[n]");
        }
        return value;
    }
    if (types.size() == 1) {
        return conform(context, expectTensor(context, value, "the result"), types[0], "the result");
    }
    if (value.as<Tuple>() == nullptr || value.as<Tuple>()->size() != types.size()) {
        context.fail(fmt::format("'{}' has {} results, but this is {}", function.name.text, types.size(),
                                 context.describe(value)));
    }
    Tuple results;
    for (const Value& item : *value.as<Tuple>()) {
        const std::string& name = function.results[results.size()].name.text;
        const std::string role =
            name.empty() ? fmt::format("result {}", results.size() + 1) : fmt::format("the result '{}'", name);
        results.emplace_back(conform(context, expectTensor(context, item, role), types[results.size()], role));
    }
    return results;
}

void Evaluator::runReturn(const ast::Return& node) {
    if (std::ranges::any_of(frame->loops, &LoopExit::parallel)) {
        context.fail("a parfor cannot be left by 'return', since its iterations have no order",
                     "reduce into a variable, as in first = min(first, i), or use a 'for' loop");
    }
    if (!node.value && !frame->results.empty()) {
        context.fail(fmt::format("'{}' must return a value", frame->function->name.text));
    }
    const At at(context, node.value ? file()[node.value].span : context.builder.span);
    const Value given = node.value ? evaluate(node.value) : Nothing{};
    nameResults(given);
    Value value = conformResult(given);
    context.builder.store(frame->returned, {}, context.builder.truth(true));
    frame->hasLeft = true;
    frame->returns.push_back({context.builder.region, std::move(value), context.builder.span});
}

} // namespace arrayc::check
