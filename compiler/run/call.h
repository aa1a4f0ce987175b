#pragma once

#include "ir/module.h"
#include "run/array.h"

#include <map>

namespace arrayc::run {

/// What the command line gives for each parameter, by its slot: a literal, or the path of a file.
using Texts = std::map<size_t, std::string>;

/// Arguments go by position, or as `name=value`. Throws a `Failure` for one that has no parameter.
Texts matchArguments(const ir::Signature& signature, const std::vector<std::string>& arguments);

/// Whether each file among the arguments has the element type of its parameter.
bool suits(const ir::Signature& signature, const Texts& texts);

/// The arguments of one call of an export, and the memory for its results. Its constructor throws a `Failure`.
class Call {
public:
    /// With `sizes`, parameters that have no text are filled with random numbers.
    Call(const ir::Module& module, const ir::Function& function, const Texts& texts,
         const std::map<std::string, int64_t>* sizes = nullptr);

    /// One for each argument of the C function.
    std::vector<uint64_t> words;
    /// The sizes, and the scalars that are integers, by name.
    std::map<std::string, int64_t> integers;

    struct Result {
        std::string name;
        Array value;
    };

    /// After the call: the results, and then the `inout` arrays.
    std::vector<Result> takeResults();
    /// The memory of the `inout` arrays.
    [[nodiscard]] std::vector<std::span<char>> updated() const;
    /// What is read and what is written, each byte once.
    [[nodiscard]] uint64_t bytesMoved() const;

private:
    void read(size_t slot, const std::string& text);
    void bindSizes(const std::map<std::string, int64_t>* sizes);
    void bindScalars(const std::map<std::string, int64_t>* sizes);
    void bindArray(size_t slot, const Shape& shape);

    const std::vector<ir::Slot>& slots;
    const ir::Signature& signature;
    std::map<size_t, Array> arrays;
};

} // namespace arrayc::run
