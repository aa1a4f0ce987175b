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

/// Whether the first argument may be a stage.
bool namesAnotherStage(const Directive& directive) {
    return directive.namesConsumer() || directive.kind == Kind::Stage;
}

bool isMark(const Directive& directive) {
    const Kind kind = directive.kind;
    return (directive.automatic && kind != Kind::Skew) || kind == Kind::Parallel || kind == Kind::Inline ||
           kind == Kind::ComputeRoot || kind == Kind::GpuBlocks || kind == Kind::GpuThreads;
}

std::string stageOf(const Directive& directive) {
    return versionName(directive.stage.text, directive.guard);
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

bool suitsLanes(const Function& function, OpId loop, const Scatters& scatters) {
    return whyNotInLanes(function, loop, scatters).empty() &&
           !contains(function, loop, [&](const Op& op) { return isLoop(op.code) && op.plan.purpose.empty(); });
}

/// The loops of the stage that are inside no other of its loops.
std::vector<OpId> nestsOf(const Function& function, const std::string& stage) {
    std::vector<OpId> nests;
    for (LoopIndex index = indexLoops(function); const auto& [loop, name] : index[stage]) {
        // A fused loop is listed once for each loop that went into it.
        if (nests.empty() || (loop != nests.back() && !placeOf(function, loop).isInside(nests.back()))) {
            nests.push_back(loop);
        }
    }
    return nests;
}

/// Lifts each loop, from the outermost on, to its place among those above it. Reductions are innermost, so they come
/// last, and what starts and finishes their totals has the new order too.
void permute(Function& function, std::vector<OpId> chain, std::vector<size_t> places) {
    for (size_t next = 1; next < chain.size(); ++next) {
        for (size_t level = next; level > 0 && places[level] < places[level - 1]; --level) {
            std::vector<std::string> names;
            for (const OpId loop : chain) {
                names.push_back(function[loop].plan.name());
            }
            const LoopPair pair = interchange(function, {chain[level - 1], chain[level]});
            std::swap(places[level - 1], places[level]);
            chain[level - 1] = pair.outer;
            chain[level] = pair.inner;
            // The loops further in are copies now.
            for (size_t deeper = level + 1; deeper < chain.size(); ++deeper) {
                walk(function, chain[deeper - 1], [&](OpId id) {
                    const Plan& plan = function[id].plan;
                    chain[deeper] = plan.name() == names[deeper] && plan.purpose.empty() ? id : chain[deeper];
                });
            }
        }
    }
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
    const Scatters scatters = findScatters(function);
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

std::vector<OpId> Applier::loopsNamed(const std::string& stage, const Directive::Name& name, bool mayBeWhile) {
    std::vector<OpId> loops;
    std::vector<std::string> names;
    for (LoopIndex index = indexLoops(function); const auto& [loop, own] : index[stage]) {
        if (own == name.text && std::ranges::count(loops, loop) == 0) {
            loops.insert(function[loop].plan.purpose.empty() ? loops.begin() : loops.end(), loop);
        }
        if (function[loop].plan.purpose.empty()) {
            names.push_back(own);
        }
    }
    if (loops.empty()) {
        blamed = name.span;
        throw Refusal{fmt::format("the stage '{}' has no loop '{}'", stage, name.text),
                      names.empty() ? "it has no loops left, as it is inlined or needs no work"
                                    : fmt::format("its loops at this point are {}", fmt::join(names, ", "))};
    }
    if (function[loops.front()].code == Opcode::While && !mayBeWhile) {
        refuse("the loop {} cannot be changed, because {}", quoted(function[loops.front()]),
               whyNotIndependent(function, loops.front()));
    }
    return loops;
}

std::vector<OpId> Applier::loopsOf(const Directive& directive, size_t argument) {
    const Directive::Name& name = directive.names[argument];
    if (std::ranges::count(std::span(directive.names).first(argument), name.text, &Directive::Name::text) > 0 &&
        !namesAnotherStage(directive)) {
        blamed = name.span;
        refuse("the loop '{}' is given twice", name.text);
    }
    return loopsNamed(stageOf(directive), name, directive.kind == Kind::Serial);
}

/// Where one stage is inlined into another, it may also name that one's loops.
std::vector<OpId> Applier::loopsInNestOf(const Directive& directive, size_t argument) {
    const std::string& name = directive.names[argument].text;
    LoopIndex index = indexLoops(function);
    if (std::ranges::any_of(index[stageOf(directive)], [&](const auto& loop) { return loop.second == name; })) {
        return loopsOf(directive, argument);
    }
    std::vector<OpId> others;
    for (const std::vector<OpId> nests = nestsOf(function, stageOf(directive));
         const OpId nest : nests | std::views::reverse) {
        std::ranges::copy(placeOf(function, nest).around, std::back_inserter(others));
        walk(function, nest, [&](OpId id) { others.push_back(id); });
    }
    const auto isNamed = [&](OpId op) {
        return !function[op].plan.labels.empty() && function[op].plan.labels.front().loop == name;
    };
    const auto isMain = [&](OpId op) { return isNamed(op) && function[op].plan.purpose.empty(); };
    auto other = std::ranges::find_if(others, isMain);
    other = other != others.end() ? other : std::ranges::find_if(others, isNamed);
    return other != others.end() ? std::vector{*other} : loopsOf(directive, argument);
}

/// The first `replaced` arguments name loops that are about to go.
Label Applier::newLabel(const Directive& directive, size_t argument, size_t replaced) {
    const Directive::Name& name = directive.names[argument];
    const auto isGiven = [&](size_t begin, size_t end) {
        return std::ranges::count(std::span(directive.names).first(end).subspan(begin), name.text,
                                  &Directive::Name::text) > 0;
    };
    LoopIndex index = indexLoops(function);
    const bool exists =
        std::ranges::any_of(index[stageOf(directive)], [&](const auto& loop) { return loop.second == name.text; });
    if ((exists && !isGiven(0, replaced)) || isGiven(replaced, argument)) {
        blamed = name.span;
        refuse("the stage '{}' has a loop '{}' already", directive.stage.text, name.text);
    }
    return {stageOf(directive), name.text};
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
            Mapping mapping;
            clone(builder, nest, mapping);
            walk(function, builder.region, [&](OpId id) {
                for (Label& label : function[id].plan.labels) {
                    label.stage = versionName(label.stage, version);
                }
            });
            return mapping(function[nest].results);
        };
        replace(function, nest, [&](Builder& builder) {
            return builder.branch(
                inlineCall(builder, guard.holds, sizes), [&] { return copy(builder, directive.guard); },
                [&] { return copy(builder, std::nullopt); });
        });
    }
}

void Applier::apply(const Directive& directive) {
    switch (directive.kind) {
    case Kind::Split:
        return applySplit(directive);
    case Kind::Reorder:
        return applyReorder(directive);
    case Kind::Collapse:
        return applyCollapse(directive);
    case Kind::Skew:
        return skew(function, ungroup(function, loopsOf(directive, 0).front()), directive.factor);
    case Kind::Vectorize:
    case Kind::Unroll:
        return applyGroups(directive);
    case Kind::Stage:
        return applyStage(directive);
    case Kind::ComputeRoot:
        return checkPlacement(directive);
    case Kind::Stream:
        if (nestsOf(function, stageOf(directive)).empty()) {
            refuse("'{}' has no loops, so it stores nothing", directive.stage.text);
        }
        markStreams(function, stageOf(directive), directive.automatic ? Streaming::IfLarge : Streaming::Always);
        return;
    case Kind::Inline:
    case Kind::ComputeAt:
    case Kind::StoreAt:
        return;
    default:
        break;
    }
    for (size_t argument = 0; argument < directive.names.size(); ++argument) {
        for (const OpId loop : loopsOf(directive, argument)) {
            Plan& plan = function[loop].plan;
            plan.parallel = plan.parallel || directive.kind == Kind::Parallel;
            plan.onBlocks = plan.onBlocks || directive.kind == Kind::GpuBlocks;
            plan.onThreads = plan.onThreads || directive.kind == Kind::GpuThreads;
            plan.serial = plan.serial || directive.kind == Kind::Serial;
            if (const std::string reason = directive.kind == Kind::Serial ? "" : whyNotIndependent(function, loop);
                !reason.empty()) {
                refuse("the loop {} cannot run in parallel, because {}", quoted(function[loop]), reason);
            }
        }
    }
}

void Applier::applySplit(const Directive& directive) {
    const std::vector<OpId> loops = loopsOf(directive, 0);
    const Label outer = newLabel(directive, 1, 1);
    const Label inner = newLabel(directive, 2, 1);
    for (const OpId loop : loops) {
        split(function, ungroup(function, loop), outer, inner, directive.factor.value_or(1));
    }
}

// The loops in between that are not named keep their places.
void Applier::applyReorder(const Directive& directive) {
    std::vector<OpId> named;
    std::vector<OpId> chain;
    for (size_t argument = 0; argument < directive.names.size(); ++argument) {
        const std::vector<OpId> copies = loopsInNestOf(directive, argument);
        // An earlier `reorder` may have left several. The one around the loop named before it is meant.
        const auto copy = std::ranges::find_if(
            copies, [&](OpId op) { return !named.empty() && placeOf(function, named.back()).isInside(op); });
        named.push_back(copy != copies.end() ? *copy : copies.front());
        std::vector<OpId> around = placeOf(function, named.back()).around;
        around.push_back(named.back());
        chain = around.size() > chain.size() ? around : chain;
    }
    const auto isNamed = [&](OpId loop) { return std::ranges::count(named, loop) > 0; };
    if (std::ranges::count_if(chain, isNamed) != std::ssize(named)) {
        refuse("these loops of '{}' are not all inside one another", directive.stage.text);
    }
    chain.erase(chain.begin(), std::ranges::find_if(chain, isNamed));
    std::erase_if(chain, [&](OpId op) { return !isLoop(function[op].code); });
    std::vector<size_t> places(chain.size());
    auto wanted = named.begin();
    for (size_t level = 0; level < chain.size(); ++level) {
        places[isNamed(chain[level]) ? std::ranges::find(chain, *wanted++) - chain.begin() : level] = level;
    }
    permute(function, chain, places);
}

void Applier::applyCollapse(const Directive& directive) {
    ungroup(function, loopsOf(directive, 0).front());
    const OpId inner = ungroup(function, loopsOf(directive, 1).front());
    collapse(function, {loopsOf(directive, 0).front(), inner}, newLabel(directive, 2, 2));
}

void Applier::applyGroups(const Directive& directive) {
    for (const OpId loop : loopsOf(directive, 0)) {
        const int64_t factor = directive.automatic ? 0
                               : directive.factor  ? *directive.factor
                                                   : stepsOfWhole(function, loop);
        (directive.kind == Kind::Vectorize ? markVectorized : markUnrolled)(function, loop, factor);
    }
}

void Applier::applyStage(const Directive& directive) {
    const OpId loop = ungroup(function, loopsInNestOf(directive, 1).front());
    const analysis::Effects effects = analysis::effectsOf(function, loop);
    std::set<std::string> names;
    bool found = false;
    for (const ValueId array : std::set(effects.reads.begin(), effects.reads.end())) {
        const Op& definition = *function.definitionOf(array);
        if (definition.text == directive.names[0].text && function.typeOf(array).rank > 0) {
            pack(function, array, loop, stageOf(directive));
            found = true;
        } else if (!definition.text.empty() && definition.plan.purpose.empty()) {
            names.insert(definition.text);
        }
    }
    if (!found) {
        blamed = directive.names[0].span;
        throw Refusal{fmt::format("the loop {} reads no array '{}' from outside", quoted(function[loop]),
                                  directive.names[0].text),
                      names.empty() ? "" : fmt::format("it reads {}", fmt::join(names, ", "))};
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
