#pragma once

#include "ir/schedule.h"
#include "support/diagnostics.h"
#include "syntax/ast.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <set>

namespace arrayc::check {

/// Gives the function of the export's sizes that an expression is, with no yield if it reported an error.
using SizeTranslator = llvm::function_ref<ir::Function(ast::ExprId, bool isCondition)>;

/// Checks the form of each directive. Those with an error are left out.
ir::Schedule checkSchedule(const ast::File& file, const ast::Schedule& block, const Sources& sources,
                           SizeTranslator translate, Diagnostics& diagnostics);

/// The names that the block may use as stages.
std::set<std::string> stagesNamedIn(const ast::File& file, const ast::Schedule& block);

} // namespace arrayc::check
