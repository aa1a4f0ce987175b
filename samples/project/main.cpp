// Calls blur.arr from C++20, where the result is allocated and errors are thrown.

#include "blur.h"

#include <iostream>
#include <vector>

int main() {
    const std::vector<float> image = {0, 0, 8, 4, 0, 4, 16, 0};
    for (const float pixel : blur({image.data(), 4, 2})) {
        std::cout << pixel << "\n";
    }
}
