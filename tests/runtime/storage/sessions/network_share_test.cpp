// No share is mounted here. These hold Linux's calls to the rules that `man 2 flock` gives for one.
#ifdef __linux__
#include <doctest/doctest.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <future>

#include "models/core/errors.hpp"
#include "tests/runtime/storage/small_lab.hpp"

namespace kindred::testing {
namespace {

TEST_CASE("a running session locks no byte of its journal, which an SMB share would then let nobody read") {
  const SmallLab lab;
  std::unique_ptr<OpenSession> session = lab.begin(lab.request("P1"));
  const std::filesystem::path path = session->journal_path;
  const int reader = open(path.c_str(), O_RDONLY);
  struct flock contents{.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_len = 1 << 30};
  REQUIRE(fcntl(reader, F_OFD_GETLK, &contents) == 0);
  CHECK(contents.l_type == F_UNLCK);
  CHECK(flock(reader, LOCK_SH | LOCK_NB) == 0);
  close(reader);

  CHECK(is_being_written(path));  // even after another descriptor has been closed
  CHECK(open_for_append(path) == nullptr);
  session.reset();
  CHECK_FALSE(is_being_written(path));
}

// For the calling thread, as on a share that has no locks.
bool take_away_locks() {
  std::array<sock_filter, 6> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 0, 3),
                                    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, F_OFD_SETLK, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOLCK),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{rules.size(), rules.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST_CASE("Lab failure: a share that cannot lock is refused, and the ID stays free") {
  const SmallLab lab;
  std::async(std::launch::async, [&] {
    REQUIRE(take_away_locks());
    CHECK_THROWS_WITH_AS(check_before_start(lab.study, lab.request("P1")), doctest::Contains("cannot lock"),
                         InputError);
    CHECK_THROWS_AS(std::ignore = lab.begin(lab.request("P1")), InputError);
  }).get();
  CHECK(std::filesystem::is_empty(lab.data / "small"));
  CHECK(journal_at(lab.run(lab.request("P1"))).finished());
}

}  // namespace
}  // namespace kindred::testing
#endif
