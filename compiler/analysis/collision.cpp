#include "analysis/collision.h"

#include "ir/fold.h"
#include "ir/loops.h"

#include <algorithm>

namespace arrayc::analysis {

using namespace ir;

namespace {

constexpr int64_t triedSize = 8;
constexpr int64_t triedScalar = 2;
/// The operations that one search may evaluate.
constexpr int fuelPerSearch = 50'000;

/// Runs the loops and branches around the two accesses, as far as they depend on nothing in memory.
class Search {
public:
    Search(Function& function, OpId loop, std::array<OpId, 2> accesses)
        : function(function), loop(loop), accesses(accesses) {}

    std::optional<Collision> run() {
        runRegion(Function::body);
        return found;
    }

private:
    void runRegion(RegionId region) {
        for (const OpId id : function[region].ops) {
            const Op& op = function[id];
            if (found || fuel <= 0 || !leadsToAccess(id)) {
                continue;
            }
            if (isAccess(op.code)) {
                touch(id);
            } else if (op.code == Opcode::If) {
                if (const std::optional<int64_t> holds = integerOf(op.operands[0])) {
                    runRegion(op.regions[*holds != 0 ? 0 : 1]);
                }
            } else {
                runIterations(id, 0);
            }
        }
    }

    /// Those of a loop, or of a `Build` from this axis on. Only the first iteration of a `While` is certain to run.
    void runIterations(OpId id, size_t axis) {
        const Op& op = function[id];
        if (axis == countsOf(op).size()) {
            runRegion(op.body());
            return;
        }
        if (id == loop) {
            touched = {};
        }
        const int64_t count =
            std::min(integerOf(op.operands[axis]).value_or(0), op.code == Opcode::While ? 1 : 2 * triedSize);
        for (int64_t index = 0; index < count && --fuel > 0 && !found; ++index) {
            indices.set(function[op.body()].parameters[axis], function.constant(Type::scalar(Element::I64), index));
            runIterations(id, axis + 1);
        }
    }

    bool leadsToAccess(OpId id) {
        const auto [entry, isNew] = leads.try_emplace(id);
        if (isNew) {
            entry->second = contains(function, id, [&](const Op& op) {
                return &op == &function[accesses[0]] || &op == &function[accesses[1]];
            });
        }
        return entry->second;
    }

    void touch(OpId id) {
        const Op& op = function[id];
        const Values shape = function.shapeOf(op.operands[0]);
        std::vector<int64_t> element;
        for (size_t axis = 0; axis < shape.size(); ++axis) {
            element.push_back(integerOf(op.operands[axis + 1]).value_or(-1));
            if (element.back() < 0 || element.back() >= integerOf(shape[axis]).value_or(0)) {
                return;
            }
        }
        const int64_t iteration = integerOf(function.indexOf(function[loop])).value_or(0);
        for (const size_t side : {0U, 1U}) {
            if (accesses[side] != id) {
                continue;
            }
            if (const auto met = touched[1 - side].find(element);
                met != touched[1 - side].end() && met->second != iteration) {
                found = {met->second, iteration, arguments};
            }
            touched[side].try_emplace(element, iteration);
        }
    }

    std::optional<int64_t> integerOf(ValueId value) {
        const ValueId constant = evaluate(value);
        return constant ? function.integerOf(constant) : std::nullopt;
    }

    /// A constant, or none.
    ValueId evaluate(ValueId value) {
        if (function.isConstant(indices(value))) {
            return indices(value);
        }
        const Op* op = function.definitionOf(value);
        if (op == nullptr) {
            return assume(value);
        }
        if (!isPure(op->code) || --fuel <= 0) {
            return {};
        }
        Op known = {.code = op->code};
        for (const ValueId operand : op->operands) {
            if (!known.operands.emplace_back(evaluate(operand))) {
                return {};
            }
        }
        return op->code == Opcode::Size ? known.operands[0] : fold(function, known, function.typeOf(value));
    }

    ValueId assume(ValueId parameter) {
        const Values& all = function[Function::body].parameters;
        const size_t position = std::ranges::find(all, parameter) - all.begin();
        if (position == all.size() || !isInteger(function.elementOf(parameter))) {
            return {};
        }
        arguments[position] = function.signature.slots[position].role == Slot::Role::Size ? triedSize : triedScalar;
        return function.constant(function.typeOf(parameter), arguments[position]);
    }

    Function& function;
    OpId loop;
    std::array<OpId, 2> accesses;
    int fuel = fuelPerSearch;
    Mapping indices;
    std::unordered_map<OpId, bool> leads;
    std::map<size_t, int64_t> arguments;
    /// For each access, the first iteration in which it touched each element.
    std::array<std::map<std::vector<int64_t>, int64_t>, 2> touched;
    std::optional<Collision> found;
};

} // namespace

std::optional<Collision> findCollision(Function& function, OpId loop, OpId first, OpId second) {
    return Search(function, loop, {first, second}).run();
}

} // namespace arrayc::analysis
