#include "schedule/scatters.h"

#include "analysis/dependence.h"

namespace arrayc::schedule {

using namespace ir;

Scatters findScatters(const Function& function) {
    Scatters scatters;
    analysis::Symbolic symbolic(function, analysis::Arithmetic::Ideal);
    walkWithFacts(function, Function::body, analysis::Facts(symbolic), [&](OpId id, const analysis::Facts& facts) {
        if (function[id].order != Order::Independent || !contains(function, id, Opcode::Accumulate)) {
            return;
        }
        const analysis::Footprint footprint(symbolic, facts, id);
        for (const auto& [array, accesses] : footprint.accesses) {
            const std::optional<Reducer> reducer = footprint.onlyAccumulates(array);
            if (reducer && !footprint.owns(array)) {
                scatters[id].push_back({array, *reducer});
            }
        }
    });
    return scatters;
}

} // namespace arrayc::schedule
