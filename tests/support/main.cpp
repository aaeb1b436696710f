#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/support/folders.hpp"

// The tests, and the programs that they start, keep out of the user's own cache.
int main(int argc, char** argv) {
  const kindred::testing::ScratchFolder cache;
#ifdef _WIN32
  _wputenv_s(L"LOCALAPPDATA", cache.path().c_str());
#else
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
#endif
  return doctest::Context(argc, argv).run();
}
