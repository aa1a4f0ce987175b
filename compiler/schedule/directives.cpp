// The order in which directives are applied, and those that place a stage or give it versions.

#include "schedule/directives.h"

#include "schedule/legality.h"
#include "schedule/marks.h"
#include "schedule/rewrites.h"

#include <fmt/ranges.h>

#include <ranges>

namespace arrayc::schedule {

using namespace ir;
using Kind = Directive::Kind;

namespace {

bool isMark(const Directive& directive) {
    const Kind kind = directive.kind;
    return (directive.automatic && kind != Kind::Skew) || kind == Kind::Parallel || kind == Kind::Inline ||
           kind == Kind::ComputeRoot || kind == Kind::GpuBlocks || kind == Kind::GpuThreads;
}

const Directive* findDirective(const Schedule& schedule, const std::string& stage, Kind kind) {
    const auto found = std::ranges::find_if(
        schedule.directives, [&](const Directive& each) { return each.kind == kind && each.stage.text == stage; });
    return found == schedule.directives.end() ? nullptr : &*found;
}

/// The directive that most likely made the marks of a loop, which may have been renamed since.
const Directive& causeOfMarks(const Schedule& schedule, const Plan& plan) {
    return *std::ranges::max_element(schedule.directives, {}, [&](const Directive& directive) {
        const auto isOwn = [&](const Label& label) {
            return directive.marksLoop() && label.stage == stageOf(directive);
        };
        const auto isNamed = [&](const Label& label) {
            return isOwn(label) && label.loop.starts_with(directive.names[0].text);
        };
        return std::tuple(std::ranges::any_of(plan.labels, isNamed), std::ranges::any_of(plan.labels, isOwn),
                          plan.vectorized == (directive.kind == Kind::Vectorize));
    });
}

bool suitsLanes(const Function& function, OpId loop, const analysis::Scatters& scatters) {
    return whyNotInLanes(function, loop, scatters).empty() &&
           !contains(function, loop, [&](const Op& op) { return isLoop(op.code) && op.plan.purpose.empty(); });
}

} // namespace

bool checkStageNames(const Schedule& schedule, const std::vector<Stage>& stages, Diagnostics& diagnostics) {
    const size_t errors = diagnostics.count();
    std::vector<std::string_view> names(stages.size());
    std::ranges::transform(stages, names.begin(), &Stage::name);
    const auto check = [&](const Directive::Name& name) {
        if (std::ranges::count(names, name.text) == 0) {
            diagnostics.error(name.span, fmt::format("there is no stage '{}'", name.text))
                .note(names.empty() ? "this export has no loops"
                                    : fmt::format("the stages are {}", fmt::join(names, ", ")))
                .help("a stage is an array that is bound by 'let' and used; --emit=schedule shows the others");
        }
    };
    for (const Directive& directive : schedule.directives) {
        check(directive.stage);
        if (directive.namesConsumer()) {
            check(directive.names[0]);
        }
    }
    return diagnostics.count() == errors;
}

bool holdStagesOf(Function& function, const Schedule& schedule, const Directive& directive) {
    const auto holdOne = [&](const std::string& stage) {
        return hold(function, stage,
                    findDirective(schedule, stage, Kind::Inline) != nullptr ? Hold::Inlined : Hold::Apart);
    };
    const bool changed = holdOne(directive.stage.text);
    if ((namesAnotherStage(directive) && holdOne(directive.names[0].text)) || changed) {
        return true;
    }
    // What was hoisted out of a loop may be what stands in the way.
    const bool needsWholeNest =
        directive.namesConsumer() || directive.kind == Kind::Collapse || directive.kind == Kind::Stage;
    return needsWholeNest &&
           hold(function, directive.namesConsumer() ? directive.names[0].text : directive.stage.text, Hold::Untouched);
}

Applier::Applier(Function& function, const Schedule& schedule, const std::vector<Stage>& stages)
    : function(function), schedule(schedule), stages(stages) {
    LoopIndex index = indexLoops(function);
    for (const Stage& stage : stages) {
        if (!isInlined(stage, index)) {
            stored.insert(stage.name);
        }
        if (standsAlone(function, stage, index)) {
            alone.insert(stage.name);
        }
        const std::set<std::string> partners = partnersOf(function, stage, index);
        const auto placesPartner = [&](const Directive& other) {
            return other.placesStage() &&
                   (other.stage.text == stage.name ? other.namesConsumer() && partners.contains(other.names[0].text)
                                                   : partners.contains(other.stage.text));
        };
        if (alone.contains(stage.name) ||
            (!partners.empty() && std::ranges::none_of(schedule.directives, placesPartner))) {
            movable.insert(stage.name);
        }
    }
}

bool Applier::onlyMarks(const Directive& directive) const {
    const auto changesNest = [&](const Directive& later) {
        return !isMark(later) && stageOf(later) == stageOf(directive);
    };
    return std::none_of(&directive, schedule.directives.data() + schedule.directives.size(), changesNest);
}

void Applier::attempt(const Directive& directive, llvm::function_ref<void()> action) {
    blamed = directive.span;
    try {
        action();
    } catch (const Refusal& refusal) {
        throw Rejection{&directive, blamed, refusal};
    }
}

// A consumer has its final loops before a producer moves into one of them.
bool Applier::restructure() {
    // What a consumer reads depends on what is inlined into it.
    for (const Directive& directive : schedule.directives) {
        if (directive.kind == Kind::Inline) {
            attempt(directive, [&] { checkPlacement(directive); });
        }
    }
    bool changed = false;
    for (const Stage& stage : stages | std::views::reverse) {
        place(findDirective(schedule, stage.name, Kind::ComputeAt), findDirective(schedule, stage.name, Kind::StoreAt));
        auto own = schedule.directives |
                   std::views::filter([&](const Directive& each) { return each.stage.text == stage.name; });
        for (const Directive& directive : own) {
            attempt(directive, [&] { addVersion(directive); });
            changed = changed || directive.guard || !isMark(directive);
        }
        for (const Directive& directive : own) {
            if (!onlyMarks(directive)) {
                attempt(directive, [&] { apply(directive); });
            }
        }
    }
    // What has moved may be hoisted from its new place.
    walk(function, Function::body,
         [&](OpId id) { function[id].plan.hold = std::min(function[id].plan.hold, Hold::Apart); });
    return changed;
}

void Applier::mark() {
    checkMarks();
    for (const Directive& directive : schedule.directives) {
        if (onlyMarks(directive)) {
            attempt(directive, [&] { apply(directive); });
        }
    }
    checkMarks();
}

void Applier::checkMarks() {
    const analysis::Scatters scatters = analysis::findScatters(function);
    walk(function, Function::body, [&](OpId id) {
        Plan& plan = function[id].plan;
        // What a change of order took out of a vector loop need not suit vectors.
        if (plan.vectorized && !plan.purpose.empty() && !suitsLanes(function, id, scatters)) {
            plan.vectorized = false;
            plan.lanes = 0;
        }
        if (plan.parallel || plan.vectorized || plan.unroll > 1) {
            attempt(causeOfMarks(schedule, plan), [&] { checkMarksOf(function, id, scatters); });
        }
    });
}

void Applier::place(const Directive* compute, const Directive* store) {
    if (compute == nullptr) {
        if (store != nullptr) {
            attempt(*store, [&] {
                throw Refusal{
                    fmt::format("'{}' cannot be stored inside a loop that it is not computed in", store->stage.text),
                    "add compute_at, with that loop or one inside it"};
            });
        }
        return;
    }
    const std::string& name = compute->stage.text;
    const auto siteOf = [&](const Directive& directive) {
        const std::string& consumer = directive.names[0].text;
        if (std::ranges::find(stages, consumer, &Stage::name) <= std::ranges::find(stages, name, &Stage::name)) {
            refuse("'{}' cannot be placed inside '{}', which does not come after it", name, consumer);
        }
        if (std::ranges::any_of(schedule.directives,
                                [&](const Directive& other) { return other.guard && other.stage.text == consumer; })) {
            refuse("'{}' cannot be placed inside '{}', which has versions for 'when'", name, consumer);
        }
        return ungroup(function, loopsNamed(consumer, directive.names[1]).front());
    };
    OpId storage;
    if (store != nullptr) {
        attempt(*store, [&] { siteOf(*store); });
    }
    OpId loop;
    attempt(*compute, [&] { loop = siteOf(*compute); });
    attempt(store != nullptr ? *store : *compute, [&] {
        storage = store != nullptr ? siteOf(*store) : loop;
        if (storage != loop && !placeOf(function, loop).isInside(storage)) {
            refuse("'{}' is computed in the loop {}, so it cannot be stored in {}, which is not around that", name,
                   quoted(function[loop]), quoted(function[storage]));
        }
    });
    attempt(*compute, [&] {
        const std::vector<OpId> nests = nestsOf(function, name);
        if (!movable.contains(name) || nests.empty()) {
            refuse("'{}' has no loops of its own to move", name);
        }
        for (const OpId outer : placeOf(function, nests.back()).around) {
            const auto skewsIt = [&](const Directive& other) {
                return other.kind == Kind::Skew && stageOf(other) == function[outer].plan.stage();
            };
            if (std::ranges::any_of(schedule.directives, skewsIt)) {
                refuse("'{}' cannot be moved, because it lies in '{}', which is skewed", name,
                       function[outer].plan.stage());
            }
        }
        computeAt(function, nests.back(), loop, storage);
    });
}

/// Each guard is tried before the general version, and after the guards that came earlier.
void Applier::addVersion(const Directive& directive) {
    if (!directive.guard || !versions.insert(stageOf(directive)).second) {
        return;
    }
    // The stage may lie inside another that has this version already.
    if (indexLoops(function).contains(stageOf(directive))) {
        return;
    }
    // What the guard says of a checked size also holds for the counts that are made of it.
    Mapping checked;
    for (const OpId id : function[Function::body].ops) {
        if (const Op& op = function[id]; op.code == Opcode::Size && function.definitionOf(op.operands[0]) == nullptr) {
            checked.set(op.operands[0], op.result());
        }
    }
    Values sizes;
    for (size_t slot = 0; slot < function.signature.slots.size(); ++slot) {
        if (function.signature.slots[slot].role == Slot::Role::Size) {
            sizes.push_back(checked(function[Function::body].parameters[slot]));
        }
    }
    const Guard& guard = schedule.guards[*directive.guard];
    for (const OpId nest : nestsOf(function, directive.stage.text)) {
        function.remarks.push_back({Remark::Kind::Guarded, function[nest].span, stageOf(directive), guard.text});
        const auto copy = [&](Builder& builder, std::optional<size_t> version) {
            Values results = cloneWhole(builder, nest);
            walk(function, builder.region, [&](OpId id) {
                for (Label& label : function[id].plan.labels) {
                    label.stage = versionName(label.stage, version);
                }
            });
            return results;
        };
        replace(function, nest, [&](Builder& builder) {
            return builder.branch(
                inlineCall(builder, guard.holds, sizes), [&] { return copy(builder, directive.guard); },
                [&] { return copy(builder, std::nullopt); });
        });
    }
}

void Applier::checkPlacement(const Directive& directive) const {
    const std::string& name = directive.stage.text;
    if (directive.kind == Kind::ComputeRoot && !alone.contains(name)) {
        refuse("'{}' has no loops of its own to move", name);
    }
    if (directive.kind == Kind::Inline && stored.contains(name)) {
        const auto remark = std::ranges::find_if(function.remarks, [&](const Remark& each) {
            return each.kind == Remark::Kind::Stored && each.subject == name;
        });
        refuse("'{}' cannot be inlined, because {}", name,
               remark != function.remarks.end() ? remark->detail : "it is not one expression for each element");
    }
}

} // namespace arrayc::schedule
