#pragma once

// The names by which schedules and `--explain` know stages and loops; docs/schedules.md has the rules.

#include "check/value.h"

#include <set>
#include <unordered_set>

namespace arrayc::check {

class StageNames {
public:
    /// A name for a stage. Only one that is `declared` in the export's own body may take a reserved one.
    struct Wish {
        std::string text;
        bool declared = false;
    };

    explicit StageNames(ir::Function& function) : function(function) {}

    std::set<std::string> reserved;
    /// The stages that the export's schedule names.
    std::set<std::string> scheduled;

    /// What the builtin at this span computes is named after it.
    void noteBuiltin(Span call, const std::string& name) { builtins[call] = name; }
    /// Gives false unless the value is an array expression that had no name yet.
    bool nameValue(const Value& value, const Wish& wish);
    /// Names what is left of a statement, whose operations are those of the region from `start` on.
    void nameStatement(ir::RegionId region, size_t start, const Wish& wish);
    [[nodiscard]] bool isTaken(const std::string& name) const { return taken.contains(name); }

private:
    struct Stage {
        /// Empty until it has a loop.
        std::string name;
        Wish wish;
        std::set<std::string> loops;
    };

    std::string claim(const Wish& wish);
    void label(ir::Label& label, Stage& stage);
    void nameBuild(ir::OpId id, const Wish& wish);
    void nameWithin(std::span<const ir::OpId> ops, const std::string& base, Stage* stage);

    ir::Function& function;
    std::set<std::string> taken;
    /// The suffix that each name got last.
    std::map<std::string, int> repeats;
    std::map<Span, std::string> builtins;
    std::unordered_set<ir::OpId> values;
};

} // namespace arrayc::check
