#include "check/stage_names.h"

#include <fmt/format.h>

namespace arrayc::check {
namespace {

using ir::Opcode;

bool hasStage(const ir::Op& op) {
    return !op.plan.labels.empty() && !op.plan.labels.front().stage.empty();
}

/// A reduction has a loop of one iteration around those over its axes, which disappears at once.
bool isPlaceholder(const ir::Function& function, const ir::Op& loop) {
    return loop.plan.labels.empty() && !loop.results.empty() && function.integerOf(loop.operands[0]) == 1;
}

} // namespace

std::string StageNames::claim(const Wish& wish) {
    std::string name = wish.text;
    const auto isFree = [&] {
        return !taken.contains(name) && (!reserved.contains(name) || (wish.declared && name == wish.text));
    };
    while (!isFree()) {
        name = fmt::format("{}_{}", wish.text, 1 + ++repeats[wish.text]);
    }
    taken.insert(name);
    return name;
}

void StageNames::label(ir::Label& label, Stage& stage) {
    stage.name = stage.name.empty() ? claim(stage.wish) : stage.name;
    const std::string own =
        label.loop.empty() || label.loop == "_" ? fmt::format("d{}", stage.loops.size()) : label.loop;
    label = {stage.name, own};
    for (int repeat = 2; !stage.loops.insert(label.loop).second; ++repeat) {
        label.loop = fmt::format("{}_{}", own, repeat);
    }
}

void StageNames::nameBuild(ir::OpId id, const Wish& wish) {
    ir::Op& build = function[id];
    Stage stage = {.wish = wish};
    build.plan.labels.resize(build.operands.size());
    for (ir::Label& axis : build.plan.labels) {
        label(axis, stage);
    }
    nameWithin(function[build.body()].ops, stage.name, &stage);
}

// Without a stage, each loop starts one of its own.
void StageNames::nameWithin(std::span<const ir::OpId> ops, const std::string& base, Stage* stage) {
    for (const ir::OpId id : ops) {
        ir::Op& op = function[id];
        if (hasStage(op) || op.regions.empty()) {
            continue;
        }
        const auto after = [&](std::string_view otherwise) {
            return Wish{fmt::format("{}_{}", base, builtins.contains(op.span) ? builtins.at(op.span) : otherwise)};
        };
        if (op.code == Opcode::Build) {
            nameBuild(id, after("part"));
            continue;
        }
        Stage own = {.wish = after("copy")};
        Stage* inner = stage == nullptr && isLoop(op.code) ? &own : stage;
        if (isLoop(op.code) && !isPlaceholder(function, op)) {
            op.plan.labels.resize(1);
            label(op.plan.labels.front(), *inner);
        }
        for (const ir::RegionId region : op.regions) {
            nameWithin(function[region].ops, base, inner);
        }
    }
}

bool StageNames::nameValue(const Value& value, const Wish& wish) {
    const auto* tensor = value.as<Tensor>();
    const ir::Op* build = tensor != nullptr ? function.definedBy(tensor->value, Opcode::Build) : nullptr;
    if (build == nullptr || hasStage(*build)) {
        return false;
    }
    const ir::OpId id = function[tensor->value].definition;
    values.insert(id);
    nameBuild(id, wish);
    function[id].text = function[id].plan.stage();
    return true;
}

void StageNames::nameStatement(ir::RegionId region, size_t start, const Wish& wish) {
    const std::span ops = std::span(function[region].ops).subspan(start);
    const auto value = std::ranges::find_if(ops, [&](ir::OpId op) { return values.contains(op); });
    Stage whole = {.wish = wish};
    nameWithin(ops, value != ops.end() ? function[*value].text : wish.text, value != ops.end() ? nullptr : &whole);
}

} // namespace arrayc::check
