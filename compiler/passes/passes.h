#pragma once

// The passes from array IR to loop IR. Each keeps the meaning of the function; one that gives a bool says whether it
// changed anything.

#include "ir/function.h"
#include "support/diagnostics.h"

namespace arrayc::passes {

/// Reports each `parfor` whose iterations may conflict, and marks the others as independent. Scalar variables become
/// values on the way.
void checkParfors(ir::Function& function, Diagnostics& diagnostics);

/// Checks on entry that the size of this name has this value, and uses the constant. Gives false if there is none.
bool fixSize(ir::Function& function, std::string_view name, int64_t value);

/// Folds constants, shares equal computations, forwards stored values, and removes dead code.
void simplify(ir::Function& function);
/// The same, but every store stays.
void simplifyKeepingStores(ir::Function& function);
void removeDeadCode(ir::Function& function, bool keepStores = false);

/// Turns cells into values. A loop that only accumulates into one gets a reduction, if it may regroup that.
void promoteCells(ir::Function& function);
/// The same, also for the elements of small arrays whose indices are all constants.
void promoteSmallArrays(ir::Function& function);

/// Removes the checks, branches, clamps and remainders that the ranges of integers decide.
void prove(ir::Function& function);
/// The same, trusting that products of sizes do not wrap. The result is only fit to be analysed.
void proveIdeally(ir::Function& function);

/// Computes the elements of a `Build` where they are used, if that costs about as much as loading them.
bool inlineCheapArrays(ir::Function& function);
/// The same, also if each element is used at most once.
bool inlineArrays(ir::Function& function);

/// Moves invariant code, and checks of affine indices, in front of loops.
void hoist(ir::Function& function);

/// Replaces each `Build` with an `Allocate` and loops that store its elements.
void materialize(ir::Function& function);

/// Computes an array where it is later copied to, such as in the caller's memory.
void removeCopies(ir::Function& function);

/// Where a nest only rolls a temporary array, lets that be stored in the rolled places, and leaves a plain copy.
bool storeRotated(ir::Function& function);

/// Where a nest overwrites what an earlier one filled with one value, fills only the rest.
void trimFills(ir::Function& function);

/// Sorts rows of a short constant length by exchanges, which can run in lanes.
void expandShortSorts(ir::Function& function);

/// Replaces each complex value with its two parts. A temporary array becomes two; any other gets a last axis of 2.
void splitComplex(ir::Function& function);

/// Marks each `for` as independent if no order of its iterations can change a result.
void findIndependentLoops(ir::Function& function);

/// Merges independent loops that have the same count and use a common array.
bool fuseLoops(ir::Function& function);
/// Moves an array into the one loop that uses it, if each iteration has its own part, and keeps just that part.
bool contractArrays(ir::Function& function);

/// Moves a loop that updates the same elements in each iteration inside the loops over those, if that saves loads.
bool sinkUpdateLoops(ir::Function& function);
/// Where a loop uses just one element of an array that it changes, lets it work on a cell.
bool keepElements(ir::Function& function);

/// Makes one store of several writes in a row to the same element.
void mergeUpdates(ir::Function& function);

/// Where a step of a loop copies an array that it then overwrites, lets the two arrays exchange their memory.
bool exchangeArrays(ir::Function& function);
/// Where a step of a loop copies an array and then writes it from the copy, moves the copy to after the writing.
bool readOldValuesInPlace(ir::Function& function);
/// Where each step of a loop computes an array from itself, lets that and a spare one take turns.
bool alternateArrays(ir::Function& function);

/// Replaces small loops of constant count with copies of their bodies.
bool unrollLoops(ir::Function& function);

/// Copies each input that overlaps a written array at run time, unless the code can work in place.
void guardInputs(ir::Function& function);

/// Where a loop divides by a float from outside it, multiplies by the reciprocal instead. That changes the rounding.
void useReciprocals(ir::Function& function);

/// Fuses multiplications with additions. It runs once, before any loop is duplicated, so that all copies round alike.
void fuseMultiplyAdds(ir::Function& function);

} // namespace arrayc::passes
