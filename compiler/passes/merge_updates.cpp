// Once its loops are written out, `c[e, i, j] += ...` is a row of updates of one element. They become arithmetic on
// values, and one store.

#include "analysis/scatters.h"
#include "passes/boxes.h"
#include "passes/passes.h"

#include <map>
#include <set>
#include <unordered_map>

namespace arrayc::passes {

using namespace ir;

namespace {

/// An array, and the indices of an element.
using Cell = std::pair<ValueId, Values>;

/// The writes to one element that nothing between them may see or change.
using Row = std::vector<OpId>;

std::vector<Row> findRows(const Function& function, RegionId region) {
    std::vector<Row> rows;
    std::map<Cell, Row> open;
    const auto close = [&](llvm::function_ref<bool(const Cell&)> ends) {
        std::erase_if(open, [&](const auto& entry) {
            const bool isEnding = ends(entry.first);
            if (isEnding && entry.second.size() > 1) {
                rows.push_back(entry.second);
            }
            return isEnding;
        });
    };
    for (const OpId id : function[region].ops) {
        const Op& op = function[id];
        if (isAccess(op.code)) {
            const Cell own = {op.operands[0], function.indicesOf(op)};
            const bool writes = op.code != Opcode::Load;
            close([&](const Cell& cell) {
                return cell.first == own.first && !areApart(function, cell.second, own.second) &&
                       !(writes && cell == own);
            });
            if (writes) {
                open[own].push_back(id);
            }
        } else if (!isPure(op.code)) {
            // A check that fails leaves the updates before it made.
            close([](const Cell&) { return true; });
        }
    }
    close([](const Cell&) { return true; });
    return rows;
}

/// Updates that other iterations may make at the same time must stay what they are.
std::vector<Row> findOwnRows(const Function& function) {
    std::vector<Row> rows = findRows(function, Function::body);
    walk(function, Function::body, [&](OpId id) {
        for (const RegionId region : function[id].regions) {
            std::ranges::move(findRows(function, region), std::back_inserter(rows));
        }
    });
    std::set<OpId> contended;
    for (const auto& [loop, scatters] : rows.empty() ? analysis::Scatters{} : analysis::findScatters(function)) {
        walk(function, loop, [&](OpId id) {
            const Op& op = function[id];
            if (op.code == Opcode::Accumulate &&
                std::ranges::count(scatters, op.operands[0], &analysis::Scatter::array) > 0) {
                contended.insert(id);
            }
        });
    }
    std::erase_if(rows, [&](const Row& row) { return contended.contains(row.front()); });
    return rows;
}

} // namespace

void mergeUpdates(Function& function) {
    const std::vector<Row> rows = findOwnRows(function);
    std::unordered_map<OpId, size_t> rowOf;
    for (size_t position = 0; position < rows.size(); ++position) {
        for (const OpId write : rows[position]) {
            rowOf[write] = position;
        }
    }
    Values totals(rows.size());
    rewrite(function, Function::body, [&](Builder& builder, OpId id) -> std::optional<Values> {
        if (!rowOf.contains(id)) {
            return std::nullopt;
        }
        const Op& write = function[id];
        const Values indices = function.indicesOf(write);
        ValueId& total = totals[rowOf.at(id)];
        if (write.code == Opcode::Store) {
            total = write.operands.back();
        } else {
            const ValueId before = total ? total : builder.load(write.operands[0], indices);
            total = builder.combine(write.reducers[0], before, write.operands.back());
        }
        if (id == rows[rowOf.at(id)].back()) {
            builder.store(write.operands[0], indices, total);
        }
        return Values{};
    });
}

} // namespace arrayc::passes
