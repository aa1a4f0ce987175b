#include "analysis/scatters.h"

#include "analysis/dependence.h"

namespace arrayc::analysis {

using namespace ir;

Scatters findScatters(const Function& function) {
    Scatters scatters;
    Symbolic symbolic(function, Arithmetic::Ideal);
    walkWithFacts(function, Function::body, Facts(symbolic), [&](OpId id, const Facts& facts) {
        if (function[id].order != Order::Independent || !contains(function, id, Opcode::Accumulate)) {
            return;
        }
        const Footprint footprint(symbolic, facts, id);
        for (const auto& [array, accesses] : footprint.accesses) {
            const std::optional<Reducer> reducer = footprint.onlyAccumulates(array);
            if (reducer && !footprint.owns(array)) {
                scatters[id].push_back({array, *reducer});
            }
        }
    });
    return scatters;
}

} // namespace arrayc::analysis
