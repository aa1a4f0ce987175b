#pragma once

#include "ir/walk.h"

namespace arrayc::analysis {

/// What an operation, with all that is nested in it, does besides giving its results. Arrays that are defined inside
/// it do not count.
struct Effects {
    ir::ValueSet reads;
    ir::ValueSet writes;
    bool checks = false;
    bool asserts = false;
    bool prints = false;

    /// Whether it must run even if nothing uses its results.
    [[nodiscard]] bool observable() const { return !writes.empty() || asserts || prints; }
    /// Whether the order of the two matters to an array or to what is printed.
    [[nodiscard]] bool conflictsWith(const Effects& other) const;
    void add(const Effects& other);
};

Effects effectsOf(const ir::Function& function, ir::OpId op);

/// Whether the operation itself uses the elements of the array that is its first operand.
bool touchesArray(const ir::Function& function, const ir::Op& op);
/// Whether it may change them.
bool changesArray(const ir::Op& op);

bool intersect(const ir::ValueSet& left, const ir::ValueSet& right);

} // namespace arrayc::analysis
