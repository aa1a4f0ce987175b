#pragma once

#include <string_view>

namespace arrayc::bindings {

/// The text of `runtime/api.h`.
std::string_view runtimeHeader();

/// That of `runtime/views.h`.
std::string_view viewsHeader();

} // namespace arrayc::bindings
