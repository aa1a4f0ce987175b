#include "analysis/effects.h"
#include "passes/passes.h"

#include <set>

namespace arrayc::passes {

using namespace ir;

namespace {

/// Twice the vector registers of AVX2: beyond that, values would only be spilled again.
constexpr int64_t largestPromotedArray = 32;

class Promoter {
public:
    Promoter(Function& function, bool withArrays) : function(function) {
        walk(function, Function::body, [&](OpId id) {
            const Op& op = function[id];
            if (op.code == Opcode::Parallel) {
                // Values cannot leave a task.
                for (const ValueId captured : freeValues(function, id)) {
                    promoted.erase(captured);
                }
            } else if (op.plan.vectorized) {
                // Nor can lanes carry one.
                for (const ValueId written : analysis::effectsOf(function, id).writes) {
                    promoted.erase(written);
                }
            } else if (op.code == Opcode::Allocate) {
                const int64_t size = function.constantSizeOf(op.operands).value_or(INT64_MAX);
                if (op.operands.empty() || (withArrays && size <= largestPromotedArray)) {
                    promoted.insert(op.result());
                }
            } else if (!op.operands.empty() && promoted.contains(op.operands[0]) &&
                       !(isAccess(op.code) && function.constantPositionOf(op))) {
                promoted.erase(op.operands[0]);
            }
        });
    }

    void promoteRegion(RegionId region) {
        Builder builder(function, region);
        for (const OpId id : std::exchange(function[region].ops, {})) {
            Op& op = function[id];
            op.operands = mapping(op.operands);
            builder.span = op.span;
            if (isAccess(op.code) && promoted.contains(op.operands[0])) {
                promoteAccess(builder, op);
            } else if (op.code != Opcode::Allocate || !promoted.contains(op.result())) {
                function[region].ops.push_back(id);
                promoteNested(builder, id);
            } else if (!op.operands.empty() && !op.text.empty()) {
                function.remarks.push_back({Remark::Kind::Promoted, op.span, op.text});
            }
        }
        function[region].yields = mapping(function[region].yields);
    }

private:
    /// An array, and a position in it.
    using Cell = std::pair<ValueId, int64_t>;

    [[nodiscard]] Cell cellOf(const Op& access) const {
        return {access.operands[0], function.constantPositionOf(access).value_or(0)};
    }

    ValueId valueOf(Cell cell) {
        const auto found = contents.find(cell);
        return found != contents.end() ? found->second
                                       : function.constant(Type::scalar(function.elementOf(cell.first)), 0);
    }

    void promoteAccess(Builder& builder, const Op& op) {
        const Cell cell = cellOf(op);
        if (op.code == Opcode::Load) {
            mapping.set(op.result(), valueOf(cell));
        } else if (op.code == Opcode::Store) {
            contents[cell] = op.operands.back();
        } else {
            contents[cell] = builder.combine(op.reducers[0], valueOf(cell), op.operands.back());
        }
    }

    /// The cells from outside that the operation writes, each with the one reducer that all its accesses have.
    [[nodiscard]] std::map<Cell, Reducer> writtenCells(OpId outer) const {
        std::map<Cell, Reducer> uses;
        std::set<Cell> written;
        ValueSet local;
        walk(function, outer, [&](OpId id) {
            const Op& op = function[id];
            if (op.code == Opcode::Allocate) {
                local.insert(op.result());
            } else if (isAccess(op.code) && promoted.contains(op.operands[0]) && !local.contains(op.operands[0])) {
                const Reducer reducer = op.code == Opcode::Accumulate ? op.reducers[0] : Reducer::Carried;
                Reducer& common = uses.try_emplace(cellOf(op), reducer).first->second;
                common = common == reducer ? reducer : Reducer::Carried;
                if (op.code != Opcode::Load) {
                    written.insert(cellOf(op));
                }
            }
        });
        std::erase_if(uses, [&](const auto& use) { return !written.contains(use.first); });
        return uses;
    }

    void promoteNested(Builder& builder, OpId id) {
        const Op& op = function[id];
        if (op.code == Opcode::If) {
            promoteBranch(id);
        } else if (isLoop(op.code)) {
            promoteLoop(builder, id);
        } else if (!op.regions.empty()) {
            promoteRegion(op.body());
        }
    }

    void promoteBranch(OpId id) {
        std::map<Cell, ValueId> before;
        for (const auto& [cell, reducer] : writtenCells(id)) {
            before[cell] = valueOf(cell);
        }
        for (const RegionId arm : function[id].regions) {
            promoteRegion(arm);
            for (const auto& [cell, value] : before) {
                function[arm].yields.push_back(valueOf(cell));
                contents[cell] = value;
            }
        }
        for (const auto& [cell, value] : before) {
            contents[cell] = function.addResult(id, function.typeOf(value));
        }
    }

    void promoteLoop(Builder& builder, OpId id) {
        Op& loop = function[id];
        const std::map<Cell, Reducer> cells = writtenCells(id);
        const size_t first = loop.results.size();
        const Order order = loop.order;
        for (auto [cell, reducer] : cells) {
            const Type type = function.typeOf(valueOf(cell));
            if (loop.code == Opcode::While ||
                (order == Order::Sequential && !function.mayRegroup(reducer, type.element))) {
                reducer = Reducer::Carried;
            }
            const ValueId parameter = addAccumulator(function, id, {reducer, valueOf(cell)});
            contents[cell] = reducer == Reducer::Carried ? parameter : builder.identity(reducer, type);
            if (reducer == Reducer::Carried) {
                loop.order = Order::Sequential;
                const std::string& name = function.definitionOf(cell.first)->text;
                if (!name.empty() && std::ranges::count(loop.plan.carries, name) == 0) {
                    loop.plan.carries.push_back(name);
                }
            }
        }
        promoteRegion(loop.body());
        Values& yields = function[loop.body()].yields;
        size_t slot = first;
        for (const auto& [cell, reducer] : cells) {
            yields.insert(yields.begin() + static_cast<ptrdiff_t>(slot), valueOf(cell));
            contents[cell] = loop.results[slot++];
        }
    }

    Function& function;
    ValueSet promoted;
    Mapping mapping;
    std::map<Cell, ValueId> contents;
};

} // namespace

void promoteCells(Function& function) {
    Promoter(function, false).promoteRegion(Function::body);
}

void promoteSmallArrays(Function& function) {
    Promoter(function, true).promoteRegion(Function::body);
}

} // namespace arrayc::passes
