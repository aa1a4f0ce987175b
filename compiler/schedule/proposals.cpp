#include "schedule/proposals.h"

#include "analysis/variation.h"
#include "schedule/nest.h"
#include "schedule/patterns.h"

namespace arrayc::schedule {

using namespace ir;
using analysis::Variation;
using Kind = Directive::Kind;

namespace {

/// The terms that a tile adds up in registers. With 64 `f32` a row, their packed panel is 128 KiB, within any L2 cache.
constexpr int64_t panelDepth = 512;
/// The tiles that use one packed panel: enough to pay for packing it, and few enough to leave work for each thread.
constexpr int64_t tilesPerPanel = 64;
/// With fewer rows or columns than this, every tile would be one at the edge.
constexpr int64_t narrowestTiled = 8;
/// The rows that are added to totals in memory at a time. A producer reads as many first, which stay in L2.
constexpr int64_t rowsPerBlock = 64;
/// Wider totals would not stay in the L1 cache.
constexpr int64_t widestTotals = 4096;

/// The side of a transposed tile. Of `f32` it fills half an L1 cache; on 4096 by 4096 it took a third of the time.
constexpr int64_t transposedSide = 64;
/// The count and the branch of a loop are as much work as a histogram's update. This took a quarter off one.
constexpr int64_t scattersInStep = 4;

class Proposer {
public:
    Proposer(const Function& function, Registers registers, std::set<std::string> taken, Schedule& schedule)
        : function(function), registers(registers), taken(std::move(taken)), schedule(schedule) {}

    void visit(RegionId region) {
        for (const OpId id : function[region].ops) {
            const std::optional<ReductionNest> nest = matchReduction(function, id);
            const std::optional<Transposition> turned = matchTransposition(function, id);
            if (nest && isFree(nest->outer) && isFree(nest->reducing)) {
                propose(*nest, region);
            } else if (turned && isFree({turned->rows, turned->columns}) && isLong(turned->rows) &&
                       isLong(turned->columns)) {
                transpose(*turned);
            } else if (isShortScatter(function, id) && isFree({id})) {
                add(id, Kind::Unroll, {labelOf(id).loop}, scattersInStep);
            } else {
                std::ranges::for_each(function[id].regions, [&](RegionId nested) { visit(nested); });
            }
        }
    }

private:
    [[nodiscard]] const Label& labelOf(OpId loop) const { return function[loop].plan.labels.front(); }
    [[nodiscard]] std::string arrayOf(OpId load) const {
        return function.definitionOf(function[load].operands[0])->text;
    }
    [[nodiscard]] ValueId countOf(OpId loop) const { return function[loop].operands[0]; }

    [[nodiscard]] bool isLong(OpId loop) const {
        return function.integerOf(countOf(loop)).value_or(INT64_MAX) >= narrowestTiled;
    }

    /// Whether the loops belong to one stage, which has no directives yet.
    [[nodiscard]] bool isFree(const std::vector<OpId>& loops) const {
        const auto isTaken = [&](const Label& label) { return taken.contains(label.stage); };
        return std::ranges::all_of(loops, [&](OpId loop) {
            return labelOf(loop).stage == labelOf(loops.front()).stage &&
                   std::ranges::none_of(function[loop].plan.labels, isTaken);
        });
    }

    void propose(const ReductionNest& nest, RegionId region) {
        const Op& innermost = function[nest.reducing.back()];
        const Element element = function.elementOf(innermost.result());
        const OpId rows = findRowLoop(function, nest);

        if (rows && isFloat(element) && isLong(rows) && isLong(nest.outer.back())) {
            tile(nest, rows, element);
        } else if (nest.outer.size() == 1 && nest.reducing.size() == 1 && isLong(nest.outer.back()) &&
                   !function.isConstant(countOf(nest.reducing.back()))) {
            sweepRows(nest, findProducer(nest, region));
        }
    }

    Directive& add(OpId loop, Kind kind, const std::vector<std::string>& names, std::optional<int64_t> factor = {}) {
        Directive& directive =
            schedule.directives.emplace_back(Directive{.kind = kind, .stage = {labelOf(loop).stage}, .factor = factor});
        for (const std::string& name : names) {
            directive.names.push_back({name});
        }
        taken.insert(directive.stage.text);
        return directive;
    }

    /// The position of a size among the export's, if the count is one.
    [[nodiscard]] std::optional<size_t> sizeOf(OpId loop) const {
        const Op* size = function.definedBy(countOf(loop), Opcode::Size);
        const Values& parameters = function[Function::body].parameters;
        const auto found = size != nullptr ? std::ranges::find(parameters, size->operands[0]) : parameters.end();
        return found != parameters.end() ? std::optional<size_t>(found - parameters.begin()) : std::nullopt;
    }

    /// Keeps a plain version of the nest for when the least count of these loops is below the limit, or above it.
    void keepPlain(const std::vector<OpId>& outer, const std::vector<OpId>& loops, bool whenBelow, int64_t limit) {
        Guard guard;
        Builder builder(guard.holds, Function::body);
        const std::vector<Slot>& slots = function.signature.slots;
        for (auto count = std::ranges::count(slots, Slot::Role::Size, &Slot::role); count > 0; --count) {
            guard.holds.addParameter(Function::body, Type::scalar(Element::I64));
        }
        ValueId least;
        for (const OpId loop : loops) {
            const std::optional<size_t> slot = sizeOf(loop);
            if (slot && guard.text != slots[*slot].name && *slot < guard.holds[Function::body].parameters.size()) {
                const ValueId size = guard.holds[Function::body].parameters[*slot];
                guard.text = least ? fmt::format("min({}, {})", guard.text, slots[*slot].name) : slots[*slot].name;
                least = least ? builder.min(least, size) : size;
            }
        }
        if (!least) {
            return;
        }
        guard.text += fmt::format(" {} {}", whenBelow ? '<' : '>', limit);
        guard.holds[Function::body].yields = {whenBelow ? builder.less(least, builder.index(limit))
                                                        : builder.less(builder.index(limit), least)};
        const size_t position = std::ranges::find(schedule.guards, guard.text, &Guard::text) - schedule.guards.begin();
        if (position == schedule.guards.size()) {
            schedule.guards.push_back(std::move(guard));
        }
        for (const OpId loop : outer) {
            add(loop, Kind::Parallel, {labelOf(loop).loop}).guard = position;
        }
    }

    /// A tile of totals stays in registers, and each element that is loaded serves a whole row or column of it.
    void tile(const ReductionNest& nest, OpId rows, Element element) {
        const OpId columns = nest.outer.back();
        const OpId depth = nest.reducing.back();
        const bool hasManyRegisters = registers.count > Registers{}.count;
        const int64_t height = hasManyRegisters ? 4 : 6;
        const int64_t width = (hasManyRegisters ? 4 : 2) * int64_t{registers.bytes} / bytesOf(element);
        const std::string i = labelOf(rows).loop;
        const std::string j = labelOf(columns).loop;
        const std::string k = labelOf(depth).loop;
        // Several reducing loops are a window that slides over small weights, which need no packing.
        const bool packs = nest.reducing.size() == 1;
        keepPlain(nest.outer, {rows, columns}, true, narrowestTiled);
        if (packs) {
            add(rows, Kind::Split, {i, i + "_panel", i}, height * tilesPerPanel);
        }
        add(rows, Kind::Split, {i, i + "_tile", i + "_row"}, height);
        add(columns, Kind::Split, {j, j + "_tile", j + "_lane"}, width);
        add(rows, Kind::Unroll, {i + "_row"});
        add(columns, Kind::Vectorize, {j + "_lane"});
        add(depth, Kind::Split, {k, k + "_block", k + "_step"}, panelDepth);
        std::vector<std::string> order = packs ? std::vector{j + "_tile", k + "_block", i + "_tile"}
                                               : std::vector{i + "_tile", j + "_tile", k + "_block"};
        for (const OpId loop : std::span(nest.reducing).first(nest.reducing.size() - 1)) {
            order.push_back(labelOf(loop).loop);
        }
        order.insert(order.end(), {k + "_step", i + "_row", j + "_lane"});
        add(depth, Kind::Reorder, order);
        if (packs && isWorthPacking(function, nest.moving.front(), {rows, columns, depth})) {
            add(depth, Kind::Stage, {arrayOf(nest.moving.front()), k + "_block"});
        }
    }

    /// Both the rows that are read and those that are written stay in the cache for a whole tile.
    void transpose(const Transposition& nest) {
        const auto& [rows, columns, load] = nest;
        const std::string i = labelOf(rows).loop;
        const std::string j = labelOf(columns).loop;
        keepPlain({rows, columns}, {rows, columns}, true, narrowestTiled);
        add(rows, Kind::Split, {i, i + "_tile", i + "_row"}, transposedSide);
        add(rows, Kind::Split, {j, j + "_tile", j + "_lane"}, transposedSide);
        add(rows, Kind::Reorder, {j + "_tile", i + "_row"});
        // Gathering from the cache is cheaper than scattering to memory.
        add(rows, Kind::Vectorize, {j + "_lane"}).automatic = true;
        if (isWorthPacking(function, load, {rows, columns})) {
            add(rows, Kind::Stage, {arrayOf(load), j + "_tile"});
        }
    }

    /// An earlier nest that goes through the same rows to make a vector that only this one uses, as in `x.T @ f(x @
    /// w)`.
    [[nodiscard]] OpId findProducer(const ReductionNest& nest, RegionId region) const {
        const std::vector<int> uses = countUses(function);
        const Variation variation(function, nest.reducing.back());
        const auto feeds = [&](OpId loop, OpId load) {
            const analysis::Effects effects = analysis::effectsOf(function, loop);
            const ValueId array = function[load].operands[0];
            return function[load].operands.size() == 2 && variation.strideOf(function[load].operands[1]) == 1 &&
                   effects.writes == ValueSet{array} && uses[array.index] == 2 &&
                   function.definedBy(array, Opcode::Allocate) != nullptr &&
                   effects.reads.contains(function[nest.moving.front()].operands[0]);
        };
        for (const OpId id : function[region].ops) {
            if (function[id].order == Order::Independent && function[id].plan.labels.size() == 1 && isFree({id}) &&
                std::ranges::any_of(nest.staying, [&](OpId load) { return feeds(id, load); })) {
                return id;
            }
        }
        return {};
    }

    /// A reduction along the leading axis reads each row once, from start to end, and adds it to the totals.
    void sweepRows(const ReductionNest& nest, OpId producer) {
        const OpId columns = nest.outer.back();
        const OpId rows = nest.reducing.back();
        const std::string k = labelOf(rows).loop;
        if (function.integerOf(countOf(columns)).value_or(sizeOf(columns) ? 0 : INT64_MAX) > widestTotals) {
            return;
        }
        // Nothing can be computed inside a nest with versions, and saving a pass is worth more.
        if (!producer) {
            keepPlain(nest.outer, {columns}, false, widestTotals);
        }
        add(rows, Kind::Split, {k, k + "_block", k + "_step"}, rowsPerBlock);
        add(rows, Kind::Reorder, {k + "_block", k + "_step", labelOf(columns).loop});
        if (producer) {
            add(producer, Kind::ComputeAt, {labelOf(rows).stage, k + "_block"});
        }
    }

    const Function& function;
    Registers registers;
    std::set<std::string> taken;
    Schedule& schedule;
};

} // namespace

bool proposeRewrites(const Function& function, Registers registers, const std::set<std::string>& excluded,
                     Schedule& schedule) {
    std::set<std::string> taken = excluded;
    for (const Directive& directive : schedule.directives) {
        taken.insert({directive.stage.text, directive.namesConsumer() ? directive.names[0].text : ""});
    }
    const size_t before = schedule.directives.size();
    Proposer(function, registers, std::move(taken), schedule).visit(Function::body);
    return schedule.directives.size() > before;
}

} // namespace arrayc::schedule
