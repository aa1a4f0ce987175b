#include "ir/places.h"

#include <stdexcept>

namespace arrayc::ir {

namespace {

bool find(const Function& function, RegionId region, OpId wanted, Place& place) {
    const std::vector<OpId>& ops = function[region].ops;
    for (size_t position = 0; position < ops.size(); ++position) {
        if (ops[position] == wanted) {
            place.region = region;
            place.position = position;
            return true;
        }
        place.around.push_back(ops[position]);
        if (std::ranges::any_of(function[ops[position]].regions,
                                [&](RegionId nested) { return find(function, nested, wanted, place); })) {
            return true;
        }
        place.around.pop_back();
    }
    return false;
}

} // namespace

Place placeOf(const Function& function, OpId op) {
    Place place;
    if (!find(function, Function::body, op, place)) {
        throw std::logic_error("a rewrite lost track of a loop");
    }
    return place;
}

void replace(Function& function, OpId op, llvm::function_ref<Values(Builder&)> make) {
    const Place place = placeOf(function, op);
    Builder builder(function, place.region, function[op].span);
    Mapping results;
    builder.insertAt(place.position, [&] { results.set(function[op].results, make(builder)); });
    std::erase(function[place.region].ops, op);
    substitute(function, place.region, results);
}

void insertBefore(Function& function, OpId op, llvm::function_ref<void(Builder&)> fill) {
    const Place place = placeOf(function, op);
    Builder builder(function, place.region, function[op].span);
    builder.insertAt(place.position, [&] { fill(builder); });
}

} // namespace arrayc::ir
