#pragma once

#include "analysis/symbolic.h"

namespace arrayc::analysis {

/// What is known at one place in a function, and what follows from it. A proof that fails shows nothing.
class Facts {
public:
    explicit Facts(Symbolic& symbolic) : symbolic(&symbolic) {}

    void assumeNonNegative(const Polynomial& polynomial);
    void assume(ir::ValueId condition, bool holds);
    /// Adds what holds once `op` has run.
    void pass(const ir::Op& op);
    /// What holds inside one of the regions of `op`.
    [[nodiscard]] Facts inside(const ir::Op& op, ir::RegionId region) const;
    /// Adds the other's facts, as they hold in one particular iteration.
    void addFromIteration(const Facts& other, uint32_t iteration, const ir::ValueSet& varying);

    /// Whether the polynomial is never negative.
    [[nodiscard]] bool proves(const Polynomial& polynomial) const;
    [[nodiscard]] bool provesNonZero(const Polynomial& polynomial) const;
    [[nodiscard]] bool provesEqual(ir::ValueId left, ir::ValueId right) const;
    [[nodiscard]] bool provesAtMost(ir::ValueId left, ir::ValueId right) const;
    /// Whether each index of the access is within its extent.
    [[nodiscard]] bool provesInBounds(const ir::Op& access) const;
    /// The same for an access that is to move. What is known of an index that is not plain arithmetic on sizes and loop
    /// indices may rest on a check, or on a loop running, that it has been moved past.
    [[nodiscard]] bool provesPlainlyInBounds(const ir::Op& access) const;
    [[nodiscard]] std::optional<bool> decide(ir::ValueId condition) const;

private:
    void assumeComparison(const ir::Op& op, bool holds);
    [[nodiscard]] std::optional<bool> decide(ir::ValueId condition, int depth) const;
    [[nodiscard]] std::optional<bool> decideComparison(const ir::Op& op) const;
    bool search(const Polynomial& goal, int& fuel) const;
    bool searchCases(const Polynomial& goal, AtomId id, int& fuel) const;

    Symbolic* symbolic;
    std::vector<Polynomial> nonNegative;
    std::vector<Polynomial> nonZero;
    std::vector<std::pair<ir::ValueId, bool>> conditions;
};

/// Visits each operation, before those nested in it, with what is known just before it.
void walkWithFacts(const ir::Function& function, ir::RegionId region, Facts facts,
                   llvm::function_ref<void(ir::OpId, const Facts&)> visit);

} // namespace arrayc::analysis
