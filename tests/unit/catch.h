#pragma once

// Debian 12 has Catch2 2, and newer systems have 3. Tests use what the two share.

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif
