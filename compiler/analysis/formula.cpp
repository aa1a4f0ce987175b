#include "analysis/formula.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace arrayc::analysis {
namespace {

/// A part that is longer than this explains nothing.
constexpr size_t longestFactor = 60;

std::string formulaOf(const Symbolic& symbolic, const Atom& atom, llvm::function_ref<std::string(ir::ValueId)> nameOf) {
    if (atom.kind == Atom::Kind::Value) {
        return nameOf(atom.value);
    }
    const std::string left = formulaOf(symbolic, atom.left, nameOf);
    const std::string right = formulaOf(symbolic, atom.right, nameOf);
    if (atom.kind == Atom::Kind::Quotient) {
        return (atom.left.terms().size() > 1 ? "(" + left + ")" : left) + " // " + right;
    }
    return fmt::format("{}({}, {})", atom.kind == Atom::Kind::Min ? "min" : "max", left, right);
}

} // namespace

std::string formulaOf(const Symbolic& symbolic, const Polynomial& polynomial,
                      llvm::function_ref<std::string(ir::ValueId)> nameOf) {
    std::vector<std::pair<Monomial, Wide>> terms(polynomial.terms().begin(), polynomial.terms().end());
    std::ranges::sort(terms, {},
                      [](const auto& term) { return std::tuple(term.second < 0, term.first.empty(), term.first); });
    std::string text;
    for (const auto& [monomial, coefficient] : terms) {
        std::vector<std::string> factors;
        if (monomial.empty() || (coefficient != 1 && coefficient != -1)) {
            factors.push_back(fmt::format("{}", static_cast<uint64_t>(coefficient < 0 ? -coefficient : coefficient)));
        }
        const bool isAlone = factors.size() + monomial.size() == 1;
        for (const AtomId id : monomial) {
            const std::string factor = formulaOf(symbolic, symbolic[id], nameOf);
            const bool isQuotient = symbolic[id].kind == Atom::Kind::Quotient;
            const bool isVague = symbolic[id].kind != Atom::Kind::Value && factor.size() > longestFactor;
            factors.push_back(isVague ? "?" : isQuotient && !isAlone ? "(" + factor + ")" : factor);
        }
        text += coefficient < 0 ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
        text += fmt::format("{}", fmt::join(factors, " * "));
    }
    return text.empty() ? "0" : text;
}

} // namespace arrayc::analysis
