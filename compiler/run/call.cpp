#include "run/call.h"

#include "interp/interpreter.h"
#include "ir/entry.h"
#include "run/literal.h"
#include "run/npy.h"
#include "support/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/FileSystem.h>

#include <numeric>
#include <random>

namespace arrayc::run {
namespace {

using ir::Element;
using ir::Slot;
using Role = Slot::Role;

/// Random integers are below this, so that they are small enough for sums, and often for indices.
constexpr uint64_t randomLimit = 100;

std::string declarationOf(const Slot& slot) {
    return fmt::format("{}: {}", slot.name, slot.typeText());
}

std::string usageOf(const ir::Signature& signature) {
    std::vector<std::string> parameters;
    for (const Slot& slot : signature.slots) {
        if (slot.isParameter()) {
            parameters.push_back(declarationOf(slot));
        }
    }
    return fmt::format("it is declared as {}({})", signature.name, fmt::join(parameters, ", "));
}

Array readFile(const std::string& path) {
    const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file) {
        throw Failure{file.getError().message()};
    }
    return readNpy((*file)->getBuffer());
}

/// Floats are in [0, 1), and bytes take all their values.
void fillRandomly(const Array& array, uint64_t seed) {
    std::mt19937_64 random(seed);
    const Element part = ir::partOf(array.element);
    const size_t width = ir::bytesOf(part);
    const std::span<char> bytes = array.bytes();
    for (size_t start = 0; start < bytes.size(); start += width) {
        uint64_t bits = random();
        bits = part == Element::F32    ? std::bit_cast<uint32_t>(static_cast<float>(bits >> 40) * 0x1p-24F)
               : part == Element::F64  ? std::bit_cast<uint64_t>(static_cast<double>(bits >> 11) * 0x1p-53)
               : part == Element::Bool ? bits % 2
               : width == 1            ? bits
                                       : bits % randomLimit;
        std::memcpy(&bytes[start], &bits, width);
    }
}

/// The shape that the export takes each array to have, by its slot. The reference interpreter runs its entry.
std::map<size_t, Shape> findShapes(const ir::Module& module, const ir::Function& function,
                                   std::vector<uint64_t> words) {
    const std::vector<Slot>& slots = function.signature.slots;
    const ir::Function entry = ir::shapeFunctionOf(function);
    std::vector<std::array<int64_t, ir::maximumRank>> found(slots.size() + 1);
    words.push_back(reinterpret_cast<uint64_t>(found.data()));
    if (const interp::Outcome outcome = interp::run(module, entry, words); outcome.status != ir::Status::Ok) {
        throw Failure{outcome.message};
    }
    std::map<size_t, Shape> shapes;
    for (size_t slot = 0; slot < slots.size(); ++slot) {
        shapes[slot] = {found[slot].begin(), found[slot].begin() + std::ssize(slots[slot].dimensions)};
    }
    return shapes;
}

} // namespace

Texts matchArguments(const ir::Signature& signature, const std::vector<std::string>& arguments) {
    const std::vector<Slot>& slots = signature.slots;
    Texts texts;
    const auto isFree = [&](const Slot& slot) { return slot.isParameter() && !texts.contains(&slot - slots.data()); };
    for (const std::string& argument : arguments) {
        const auto named = std::ranges::find_if(
            slots, [&](const Slot& slot) { return slot.isParameter() && argument.starts_with(slot.name + "="); });
        const bool isNamed = named != slots.end();
        const auto slot = isNamed ? named : std::ranges::find_if(slots, isFree);
        if (slot == slots.end() || !isFree(*slot)) {
            throw Failure{fmt::format("the argument '{}' is one too many for '{}'", argument, signature.name),
                          usageOf(signature)};
        }
        const size_t sign = argument.find('=');
        const std::string name = argument.substr(0, sign);
        if (!isNamed && sign != std::string::npos && isName(name) && !llvm::sys::fs::exists(argument)) {
            throw Failure{fmt::format("'{}' has no parameter '{}'", signature.name, name), usageOf(signature)};
        }
        texts[slot - slots.begin()] = isNamed ? argument.substr(sign + 1) : argument;
    }
    return texts;
}

bool suits(const ir::Signature& signature, const Texts& texts) {
    return std::ranges::all_of(texts, [&](const auto& entry) {
        const Element element = signature.slots[entry.first].element;
        try {
            return (isLiteral(entry.second) ? readLiteral(entry.second, element) : readFile(entry.second)).element ==
                   element;
        } catch (const Failure&) {
            return false;
        }
    });
}

Call::Call(const ir::Module& module, const ir::Function& function, const Texts& texts,
           const std::map<std::string, int64_t>* sizes)
    : words(function.signature.slots.size()), slots(function.signature.slots), signature(function.signature) {
    for (size_t slot = 0; slot < slots.size(); ++slot) {
        if (texts.contains(slot)) {
            read(slot, texts.at(slot));
        } else if (slots[slot].isParameter() && sizes == nullptr) {
            throw Failure{fmt::format("the argument '{}' is missing", slots[slot].name), usageOf(signature)};
        }
    }
    bindSizes(sizes);
    bindScalars(sizes);
    for (const auto& [name, value] : sizes != nullptr ? *sizes : integers) {
        if (!integers.contains(name) || integers.at(name) != value) {
            throw Failure{integers.contains(name)
                              ? fmt::format("--size {}={} differs from the arguments, in which it is {}", name, value,
                                            integers.at(name))
                              : fmt::format("'{}' has no size '{}'", signature.name, name),
                          usageOf(signature)};
        }
    }
    for (const auto& [slot, shape] : findShapes(module, function, words)) {
        if (!slots[slot].isByValue()) {
            bindArray(slot, shape);
        }
    }
}

void Call::read(size_t slot, const std::string& text) {
    const Slot& parameter = slots[slot];
    const bool isFile = !isLiteral(text);
    try {
        const Array& array =
            arrays.emplace(slot, isFile ? readFile(text) : readLiteral(text, parameter.element)).first->second;
        if (array.element != parameter.element || array.shape.size() != parameter.dimensions.size()) {
            throw Failure{fmt::format("it is {}, and the parameter is {}", describe(array.element, array.shape),
                                      declarationOf(parameter)),
                          array.element == parameter.element
                              ? ""
                              : "nothing is converted, so save it with the parameter's dtype"};
        }
    } catch (const Failure& failure) {
        throw Failure{fmt::format("cannot use {} for the argument '{}': {}", isFile ? "'" + text + "'" : "the literal",
                                  parameter.name, failure.text),
                      failure.help};
    }
}

void Call::bindSizes(const std::map<std::string, int64_t>* sizes) {
    for (size_t slot = 0; slot < slots.size(); ++slot) {
        if (slots[slot].role != Role::Size) {
            continue;
        }
        const std::string& name = slots[slot].name;
        const std::optional<ir::SizeSource> source =
            sourceOfSize(signature, slot, [&](size_t argument) { return arrays.contains(argument); });
        if (!source && (sizes == nullptr || !sizes->contains(name))) {
            throw Failure{fmt::format("the size '{}' is not known", name),
                          fmt::format("give it as in --size {}=1000", name)};
        }
        integers[name] = source ? std::max<int64_t>(arrays.at(source->slot).shape[source->axis] - source->offset, 0)
                                : sizes->at(name);
        if (integers[name] < 0 || integers[name] > ir::maximumExtent) {
            throw Failure{fmt::format("the size '{}' is {}, which is not between 0 and 2^48", name, integers[name])};
        }
        words[slot] = integers[name];
    }
}

void Call::bindScalars(const std::map<std::string, int64_t>* sizes) {
    for (size_t slot = 0; slot < slots.size(); ++slot) {
        if (!slots[slot].isParameter() || !slots[slot].dimensions.empty()) {
            continue;
        }
        const std::string& name = slots[slot].name;
        const Element element = slots[slot].element;
        if (!arrays.contains(slot) && ir::isInteger(element)) {
            read(slot, std::to_string(sizes->contains(name) ? sizes->at(name) : 1));
        } else if (!arrays.contains(slot)) {
            fillRandomly(arrays.emplace(slot, Array(element, {})).first->second, slot);
        }
        if (!slots[slot].isByValue()) {
            words[slot] = reinterpret_cast<uint64_t>(arrays.at(slot).at(0));
            continue;
        }
        std::memcpy(&words[slot], arrays.at(slot).at(0), ir::bytesOf(element));
        if (ir::isInteger(element)) {
            integers[name] = ir::isSigned(element) ? llvm::SignExtend64(words[slot], 8 * ir::bytesOf(element))
                                                   : static_cast<int64_t>(words[slot]);
        }
    }
}

void Call::bindArray(size_t slot, const Shape& shape) {
    const Slot& parameter = slots[slot];
    if (parameter.role == Role::Strides) {
        const Shape& whole = arrays.at(slot - 1).shape;
        auto* strides = reinterpret_cast<int64_t*>(
            arrays.emplace(slot, Array(Element::I64, {std::ssize(whole)})).first->second.at(0));
        std::exclusive_scan(whole.rbegin(), whole.rend(), std::reverse_iterator(strides + whole.size()), uint64_t{1},
                            std::multiplies<uint64_t>{});
    } else if (!arrays.contains(slot)) {
        const Array& array = arrays.emplace(slot, Array(parameter.element, shape)).first->second;
        if (parameter.isParameter()) {
            fillRandomly(array, slot);
        }
    } else if (arrays.at(slot).shape != shape) {
        throw Failure{fmt::format("the argument '{}' has the shape [{}], and must have [{}]", parameter.name,
                                  fmt::join(arrays.at(slot).shape, ", "), fmt::join(shape, ", ")),
                      usageOf(signature)};
    }
    Array& array = arrays.at(slot);
    if (parameter.isColumnMajor()) {
        array = array.withReversedAxes();
    }
    words[slot] = reinterpret_cast<uint64_t>(array.at(0));
}

std::vector<Call::Result> Call::takeResults() {
    std::vector<Result> results;
    for (const Role role : {Role::Output, Role::Inout}) {
        for (auto& [slot, array] : arrays) {
            if (slots[slot].role != role) {
                continue;
            }
            if (slot + 1 < slots.size() && slots[slot + 1].role == Role::Length) {
                std::memcpy(array.shape.data(), arrays.at(slot + 1).at(0), sizeof(int64_t));
            }
            results.push_back(
                {slots[slot].name, slots[slot].isColumnMajor() ? array.withReversedAxes() : std::move(array)});
        }
    }
    return results;
}

std::vector<std::span<char>> Call::updated() const {
    std::vector<std::span<char>> memory;
    for (const auto& [slot, array] : arrays) {
        if (slots[slot].role == Role::Inout) {
            memory.push_back(array.bytes());
        }
    }
    return memory;
}

uint64_t Call::bytesMoved() const {
    uint64_t total = 0;
    for (const auto& [slot, array] : arrays) {
        const Role role = slots[slot].role;
        total += array.bytes().size() * (role == Role::Inout ? 2 : role == Role::Input || role == Role::Output ? 1 : 0);
    }
    return total;
}

} // namespace arrayc::run
