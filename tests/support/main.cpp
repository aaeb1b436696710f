#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/support/folders.hpp"

// The tests, and the programs that they start, keep out of the user's own cache and settings.
int main(int argc, char** argv) {
  const kindred::testing::ScratchFolder own;
#ifdef _WIN32
  _wputenv_s(L"LOCALAPPDATA", own.path().c_str());
#else
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME"}) setenv(variable, (own / variable).c_str(), 1);
#endif
  return doctest::Context(argc, argv).run();
}
