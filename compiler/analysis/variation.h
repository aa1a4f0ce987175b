#pragma once

#include "ir/walk.h"

namespace arrayc::analysis {

/// How the values inside a loop differ between neighbouring iterations, were those the lanes of a vector.
class Variation {
public:
    /// A `Linear` value grows by the same amount from each lane to the next. An array that each iteration has
    /// for itself is `Varying`.
    enum class Kind : uint8_t { Uniform, Linear, Varying };

    Variation(const ir::Function& function, ir::OpId loop);

    [[nodiscard]] Kind operator[](ir::ValueId value) const;
    [[nodiscard]] bool isUniform(ir::ValueId value) const { return (*this)[value] == Kind::Uniform; }
    /// Whether the lanes may go different ways at this branch, or leave this loop at different times.
    [[nodiscard]] bool diverges(const ir::Op& op) const;
    /// By how much a value grows from lane to lane, if that is a constant.
    [[nodiscard]] std::optional<int64_t> strideOf(ir::ValueId value) const;

private:
    void visit(ir::RegionId region);
    void visitLoop(const ir::Op& loop);
    void visitArithmetic(const ir::Op& op);

    const ir::Function& function;
    std::unordered_map<ir::ValueId, Kind> kinds;
    std::unordered_map<ir::ValueId, int64_t> strides;
};

} // namespace arrayc::analysis
