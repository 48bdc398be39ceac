#pragma once

// libstdc++ 12's std::stable_sort calls a function that it deprecates itself, and Clang 19 reports
// that. Reading the one header first, with the warning off, keeps the warning on for all else.
#if __has_include(<bits/stl_tempbuf.h>)
#include <bits/c++config.h>
#if _GLIBCXX_RELEASE <= 12
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include <bits/stl_tempbuf.h>
#pragma clang diagnostic pop
#endif
#endif
