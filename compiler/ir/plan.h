#pragma once

// What a loop is called, and how it is to run. None of this changes what the loop computes.

#include <cstdint>
#include <string>
#include <vector>

namespace arrayc::ir {

/// How a schedule names a loop: `stage.loop`.
struct Label {
    std::string stage;
    std::string loop;

    [[nodiscard]] std::string text() const { return stage + "." + loop; }
    auto operator<=>(const Label&) const = default;
};

/// What a schedule needs the array passes to do with a stage.
enum class Hold : uint8_t {
    Free,
    Inlined,
    /// It keeps its loops, and shares none.
    Apart,
    /// Nothing is hoisted out of it either, and it keeps memory of its own.
    Untouched,
};

struct Plan {
    /// One for each axis of a `Build`. A loop has one for each loop that was fused into it, the last of those first.
    std::vector<Label> labels;
    /// Of a loop or an array that the compiler added: what it does, such as "adds up the chunks". Such a loop is
    /// not worth the code of a further rewrite.
    std::string purpose;
    /// The variables that the loop carries from one iteration to the next.
    std::vector<std::string> carries;
    Hold hold = Hold::Free;
    /// The loop is to be shared among threads.
    bool parallel = false;
    /// The loop is to run in the lanes of vectors.
    bool vectorized = false;
    /// On a device, the loop is shared among blocks, or among the threads of a block, or both.
    bool onBlocks = false;
    bool onThreads = false;
    /// The automatic scheduler must choose none of those.
    bool serial = false;
    /// How many iterations a vector step takes; 0 leaves that to each target.
    int lanes = 0;
    /// How many iterations of a loop without vectors are written out in a row.
    int unroll = 1;

    [[nodiscard]] bool staysApart() const { return hold == Hold::Apart || hold == Hold::Untouched; }
    /// Of the first label, if there is one.
    [[nodiscard]] std::string stage() const { return labels.empty() ? "" : labels.front().stage; }
    [[nodiscard]] std::string name() const { return labels.empty() ? "" : labels.front().text(); }
};

/// Whether a store in a vector loop is to go past the caches.
enum class Streaming : uint8_t { Never, IfLarge, Always };

} // namespace arrayc::ir
